// report.html in a real browser.
import assert from "node:assert/strict";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { axeViolations, launchBrowser } from "../../support/browser.js";
import { report, simulate } from "./study.js";

const STUDIES = {
  "a full study with long names": { lopsided: true, mark: "A rather long name, as people give them 名前 " },
  "two raters": { raters: 2, items: 20 },
  "no raters": { raters: 0 },
};

describe("the report in a browser", () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  for (const [name, design] of Object.entries(STUDIES)) {
    test(`${name}: the report stands alone, passes axe, and fits a phone and a page`, async () => {
      const { folder, files } = await report(simulate(design));
      const page = await browser.newPage({ viewport: { width: 375, height: 700 } });
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));
      await page.goto(pathToFileURL(path.join(folder, "report.html")).href);

      assert.equal(requests.length, 1);
      assert.equal(await page.locator("style").count(), 1);
      assert.equal(await page.locator("script, [style], link, img").count(), 0);
      const width = () => page.locator("html").evaluate((html) => html.scrollWidth);
      assert.equal(await width(), 375);

      const violations = await axeViolations(page);
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);

      await page.setViewportSize({ width: 658, height: 900 }); // A4 within its margins
      await page.emulateMedia({ media: "print" });
      assert.equal(await width(), 658);

      for (const chart of Object.keys(files).filter((file) => file.endsWith(".svg"))) {
        await page.goto(pathToFileURL(path.join(folder, chart)).href);
        const clipped = await page.locator("svg").evaluate((svg) => {
          const frame = svg.getBoundingClientRect();
          return [...svg.querySelectorAll("text, path")]
            .map((mark) => [mark.outerHTML, mark.getBoundingClientRect()])
            .filter(([, box]) => box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom);
        });
        assert.equal(await page.locator("parsererror").count(), 0, chart);
        assert.deepEqual(clipped, [], chart);
      }
      await page.close();
    });
  }
});
