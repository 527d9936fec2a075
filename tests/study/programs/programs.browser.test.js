import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { LAPTOP, PHONE, inspect, useBrowser } from "../../support/browser.js";
import { Researcher } from "../../support/console.js";
import { useServer } from "../../support/server.js";
import { makeSet, toCsv } from "../../support/sets.js";
import { Visitor } from "../../support/visitor.js";

describe("ratings by programs in a browser", () => {
  const server = useServer();
  const browser = useBrowser();

  test("an owner mends a table, adds it, reads the finding, and removes it", async () => {
    const owner = await Researcher.add(server);
    const settings = { questions: "role: What are you?\n- developer\n- user", group_question: "role" };
    const study = await server.open(makeSet({ real: 10, mutant: 10 }, { settings, unrelated: true }));
    for (let i = 0; i < 10; i++) {
      const visitor = await new Visitor().start(study.link, { background_role: i % 2 ? "user" : "developer" });
      await visitor.rate(Infinity, (position) => ({ rating: (/\d+/.exec(visitor.scenario)[0] % 3) + (i % 2) + ((position + i) % 3 === 0) }));
    }
    const page = await owner.signIn(await browser.newPage());
    const choose = (text) => page.locator("[type=file]").setInputFiles({ name: "model.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    async function look(name) {
      await page.waitForLoadState();
      for (const { viewport } of [PHONE, LAPTOP]) {
        await page.setViewportSize(viewport);
        await inspect(page, `programs-${name}`);
      }
    }

    await page.goto(`${server.url}${study.address}/raters`);
    await page.getByRole("link", { name: "Ratings by programs" }).click();
    await page.waitForLoadState();
    await page.getByLabel("The program’s name").fill("model <1>");
    await choose("item,rating\nitem-0,7\n");
    await page.getByRole("cell", { name: "not on the scale" }).waitFor();
    await look("refused");
    await choose(toCsv(Array.from({ length: 20 }, (_, i) => ({ item: `item-${i}`, rating: 1 + (i % 3) }))));
    await page.getByText('Added the program "model <1>"').waitFor();
    await look("added");

    await page.getByRole("link", { name: "the report" }).click();
    assert.match(await page.locator("#q8 + .answer").textContent(), /^No: the group “developer” is milder than the group “user”/);
    await look("report");
    await page.goBack();
    await page.getByRole("button", { name: "Remove model <1>" }).click();
    await page.getByText("No program has rated yet.").waitFor();
  });
});
