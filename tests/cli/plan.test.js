// flinch plan, which needs no set and no database.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { flinch, flinchRefuses, scratch } from "../support/command.js";

const plan = async (...options) => JSON.parse(await flinch(["plan", "--json", ...options]));
const oneLine = (text) => text.replace(/\s+/g, " ");

describe("flinch plan", () => {
  test("with no options it says how many items, ratings and people, and what that costs", async () => {
    const { design, shortfall, sentences, alternatives } = await plan();
    assert.equal(shortfall, "none");
    assert.equal(design.ratings_per_item, 3);
    assert.equal(design.finishers, Math.ceil((design.items * 3) / 50));
    assert.equal(design.people, Math.ceil(design.finishers / 0.9 - 1e-9));
    assert.equal(design.cost, design.finishers * 3);
    assert.ok(design.power_equivalence >= 0.8 && design.power_equivalence < 0.805);
    assert.ok(design.ratings <= alternatives.find((other) => other.ratings_per_item === 20).ratings / 4);
    assert.match(sentences[0], new RegExp(`^Use ${design.real} real and ${design.seeded} seeded faults, and have each rated 3 times. Recruit ${design.people} people`));
    assert.ok(oneLine(await flinch(["plan"])).startsWith(oneLine(sentences.join(" "))));
  });

  test("too few items get the items that would do, and those do", async () => {
    const { shortfall, enough, smallest_difference, design, sentences } = await plan("--real=30", "--seeded=90", "--seeded-family=3");
    assert.equal(shortfall, "items");
    assert.match(sentences[0], /^These items are too few/);
    assert.equal((await plan(`--real=${enough.real}`, `--seeded=${enough.seeded}`, "--seeded-family=3")).shortfall, "none");
    const found = await plan("--real=30", "--seeded=90", "--seeded-family=3", "--aim=difference", `--difference=${smallest_difference}`);
    assert.equal(found.shortfall, "none");
    assert.ok(found.design.ratings_per_item <= design.ratings_per_item);
  });

  test("a budget or a number of people is used up, and never passed", async () => {
    const paid = await plan("--budget=200", "--payment=5");
    assert.deepEqual([paid.shortfall, paid.design.cost], ["means", 200]);
    assert.equal((await plan("--people=30", "--payment=0")).design.people, 30);
    assert.deepEqual((await plan("--budget=10k")).design, (await plan()).design);
  });

  test("each item's own severity follows Spearman and Brown", async () => {
    const { design, sentences } = await plan("--aim=items", "--real=200", "--agreement=0.4", "--target-icc=0.8", "--drop-out=0");
    assert.deepEqual([design.ratings_per_item, design.people, design.reliability, design.power_difference], [6, 24, 0.8, null]);
    assert.match(sentences[0], /^Have each of your 200 items rated 6 times. Recruit 24 people\./);
  });

  test("numbers are read as people type them", async () => {
    assert.deepEqual(
      await plan("--real=1,200", "--seeded=1 200", "--agreement=0,6", "--drop-out=20 %", "--difference=1,250", "--scale=1, 7, 6", "--aim=Verdict"),
      await plan("--real=1200", "--seeded=1200", "--agreement=0.6", "--drop-out=0.2", "--difference=1.25", "--scale=1,7,6"),
    );
  });

  test("--out writes the plan and its chart, in which the currency stays text", async () => {
    const folder = scratch();
    await flinch(["plan", "--out", folder, "--currency=<b>"]);
    const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");
    assert.deepEqual(fs.readdirSync(folder).sort(), ["plan.html", "plan.json", "plan.svg", "plan.txt"]);
    assert.match(read("plan.svg"), /Power against cost.*Cost in &lt;b&gt;/s);
    assert.doesNotMatch(read("plan.html"), /<b>/);
    assert.deepEqual(JSON.parse(read("plan.json")).design, (await plan()).design);
  });

  test("bad input is refused with its cause", async () => {
    for (const [options, refusal] of [
      [["--real=2.5"], /--real must be a whole number from 0 to 50000, not "2.5"/],
      [["--drop-out=30"], /--drop-out must be a number from 0 to 0.9, or a percentage with its % sign, not "30"/],
      [["--agreement=nan"], /--agreement must be a number/],
      [["--difference=5%"], /--difference must be a number/],
      [["--difference=3"], /at most half the scale, which is 2/],
      [["--aim=all"], /--aim must be verdict, difference or items/],
      [["--scale=1-7"], /--scale must be the lowest, the highest and the first severe rating/],
      [["--sd=3"], /standard deviation cannot be 3/],
      [["--real=30000", "--seeded=30000"], /at most 50000 items in all/],
      [["--share-margin=0.001"], /Not even 50000 items/],
      [["--real=500", "--seeded=500", "--budget=10"], /2 ratings of each of 1000 items, which takes 45 people and costs 120.00 USD/],
      [["--json", "--out=x"], /either --json or --out/],
    ]) {
      assert.match(await flinchRefuses(["plan", ...options]), refusal);
    }
  });
});
