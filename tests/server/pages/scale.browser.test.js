// The trial page on scales other than the usual one.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { LAPTOP, PHONE, inspect, trial, useBrowser } from "../../support/browser.js";
import { useServer } from "../../support/server.js";
import { makeSet } from "../../support/sets.js";

const PHONE_ON_ITS_SIDE = { ...PHONE, viewport: { width: 667, height: 375 } };
const SEVEN = ["No fault", "Barely noticeable", "Slightly annoying", "Annoying", "Very annoying", "Nearly unusable", "Completely unusable"];
const ends = (lowest, highest) => ({ [`level${lowest}`]: "I noticed no fault", [`level${highest}`]: "As bad as it gets" });

describe("a scale in a browser", () => {
  const server = useServer();
  const browser = useBrowser();

  async function start(lowest, highest, wording, device) {
    const study = await server.open(makeSet({ real: 5 }, { settings: { scale: { lowest, highest, severe_from: highest }, wording } }));
    const page = await browser.newPage(device);
    await page.goto(study.link);
    await page.locator("#step button[type=submit]").first().click();
    await page.getByText("An example").waitFor();
    await page.locator("#step button[type=submit]").first().click();
    await trial(page, 1);
    return { study, page };
  }

  for (const [lowest, highest, typed, expected] of [
    [0, 10, ["10", "1", "0", "17", "110"], "10 1 0 7 10"],
    [1, 10, ["0", "10", "1", "50", "9"], "10 10 1 10 9"],
    [1, 7, ["7", "18", "10", "69", "34"], "7 1 1 6 4"],
  ]) {
    test(`keys choose from ${lowest} to ${highest}`, async () => {
      const { study, page } = await start(lowest, highest, ends(lowest, highest));
      for (const [i, keys] of typed.entries()) {
        await trial(page, i + 1);
        await page.keyboard.type(keys);
        await page.keyboard.press("Enter");
      }
      await page.locator("#completion-code").waitFor();
      assert.equal((await server.exported(study)).map((row) => row.rating).join(" "), expected);
    });
  }

  for (const [lowest, highest, wording] of [
    [0, 1, ends(0, 1)],
    [1, 7, Object.fromEntries(SEVEN.map((label, i) => [`level${i + 1}`, label]))],
    [0, 10, ends(0, 10)],
  ]) {
    test(`${lowest} to ${highest} fits a laptop and a phone, and leaves room for the screenshots`, async () => {
      for (const device of [LAPTOP, PHONE, PHONE_ON_ITS_SIDE]) {
        const { page } = await start(lowest, highest, wording, device);
        await page.check(`[name=rating][value="${highest}"]`);
        await inspect(page, `scale-${lowest}-${highest}`, { fullPage: false });
        assert.ok((await page.locator(".panel").boundingBox()).height < 0.4 * device.viewport.height);
        assert.deepEqual(await page.$$eval(".scale label", (labels) => labels.filter((label) => label.scrollWidth > label.clientWidth).length), 0);
      }
    });
  }
});
