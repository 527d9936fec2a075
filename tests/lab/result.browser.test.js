// The lab's pages in a real browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { axeViolations, launchBrowser } from "../support/browser.js";
import { flinch } from "../support/command.js";
import { within } from "./suites/design.js";

const NAME = "=<img src=x>\u001b[2J";
const FILES = {
  "graph.csv": `from,to\n[,${NAME}\n${NAME},]\n${NAME},<script>\n`,
  "failures.csv": `time,severity\n${Array.from({ length: 40 }, (_, i) => `${Math.round(1.2 ** i * 1000)},${i % 5}`).join("\n")}`,
  "t.info": `SF:${NAME}\nDA:1,1\nDA:2,0\nDA:3,1\nend_of_record\n`,
  "u.info": `SF:${NAME}\nDA:1,1\nDA:2,5\nDA:3,0\nend_of_record\n`,
  "versions.csv": `version,tests,use,test_failures\n1.0,t.info,t.info,4\n${NAME},t.info,u.info,0\n`,
};

describe("the lab's pages in a browser", () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  for (const [command, input, charts] of [["tests", "graph.csv", 0], ["growth", "failures.csv", 2], ["coverage", "versions.csv", 3]]) {
    test(`${command}: the page stands alone, keeps text as text, passes axe and fits a phone`, async () => {
      const folder = within(FILES);
      const read = (name) => fs.readFileSync(path.join(folder.cwd, name), "utf8");
      assert.ok(!(await flinch(["lab", command, input, "--out", "alone.html"], folder)).includes("\u001b"));
      assert.equal(await flinch(["lab", command, input, "--out", "out", "--json"], folder), read(`out/${command}.json`));
      assert.equal(read("alone.html"), read(`out/${command}.html`));
      for (const table of fs.readdirSync(path.join(folder.cwd, "out/tables"))) assert.doesNotMatch(read(`out/tables/${table}`), /(^|,)"?=/m);

      const page = await browser.newPage({ viewport: { width: 375, height: 700 } });
      await page.goto(pathToFileURL(path.join(folder.cwd, "alone.html")).href);
      assert.equal(await page.locator("script, link, img").count(), 0);
      assert.equal(await page.locator("figure svg").count(), charts);
      assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 375);
      const violations = await axeViolations(page);
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
      await page.close();
    });
  }
});
