import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { seededRandom } from "../../support/random.js";
import { useServer } from "../../support/server.js";
import { PROTOCOL, makeSet } from "../../support/sets.js";
import { Visitor, request, times } from "../../support/visitor.js";

const names = (list) => list.map((item) => item.name);
const countOf = (list, origin) => list.filter((item) => item.origin === origin).length;

describe("assignment", () => {
  const server = useServer();
  const isFull = async (study) => /has all the participants/.test((await request(study.link)).text);

  async function startTogether(study, count) {
    const visitors = await times(count, () => new Visitor().consent(study.link));
    await Promise.all(visitors.map((visitor) => visitor.submit()));
    return visitors;
  }

  function assertInProportion(list) {
    for (const [origin, count] of Object.entries(PROTOCOL)) {
      assert.ok(Math.abs(countOf(list, origin) - count / 18) < 1, `${countOf(list, origin)} of ${origin}`);
    }
  }

  test("18 simultaneous starts cover 900 items once, and the next 18 link them", async () => {
    const study = await server.open(makeSet(PROTOCOL));
    await startTogether(study, 18);
    const first = await server.lists(study);
    assert.equal(new Set(first.flatMap(names)).size, 900);
    first.forEach(assertInProportion);

    await startTogether(study, 18);
    const second = (await server.lists(study)).slice(18);
    assert.equal(new Set(second.flatMap(names)).size, 900);
    for (const list of second) {
      const linked = first.filter((earlier) => names(earlier).some((name) => names(list).includes(name)));
      assert.ok(linked.length >= 10, `shares items with ${linked.length} of 18`);
    }
  });

  test("with 30% dropping out, 900 items reach a target of 20 evenly and cheaply", async (t) => {
    const study = await server.open(makeSet(PROTOCOL, { settings: { target_ratings: 20 } }));
    const random = seededRandom(7);

    for (let wave = 0; !(await isFull(study)); wave++) {
      assert.ok(wave < 100, "the study never fills");
      const plans = Array.from({ length: 24 }, () => ({
        answers: random() < 0.3 ? Math.floor(50 * random()) : 50,
        skips: Array.from({ length: 51 }, () => random() < 0.02),
      }));
      const visitors = await startTogether(study, plans.length);
      await times(plans.length, (i) => visitors[i].rate(plans[i].answers, (at) => (plans[i].skips[at] ? { skip: 1 } : { rating: at % 5 })));
      await server.passMinutes(study, 31);
    }

    const counts = (await server.exported(study, "items.csv")).map((item) => Number(item.ratings));
    const [least, most, total] = [Math.min(...counts), Math.max(...counts), counts.reduce((a, b) => a + b)];
    t.diagnostic(`${least} to ${most} ratings an item, ${(total / 18000).toFixed(3)} times those needed`);
    assert.equal(counts.length, 900);
    assert.ok(least >= 20 && most - least <= 2 && total <= 1.1 * 18000);
  });

  test("pending trials of the idle lapse, and count again when their rater returns", async () => {
    const study = await server.open(makeSet({ real: 4 }, { settings: { target_ratings: 1 } }));
    const [late, turnedAway] = await times(2, () => new Visitor().consent(study.link));
    await late.submit();
    assert.equal((await turnedAway.submit()).status, 409);

    await server.passMinutes(study, 4);
    assert.equal(await isFull(study), true);
    await server.passMinutes(study, 2);
    assert.equal(await isFull(study), false);

    await late.rate(1);
    await server.passMinutes(study, 29);
    assert.equal(await isFull(study), true);
    await server.passMinutes(study, 2);
    assert.equal(await isFull(study), false);

    await (await new Visitor().start(study.link)).rate();
    assert.ok((await late.rate()).code, "a late returner may finish");
  });

  test("a double click on the last free place leads to the trial", async () => {
    const study = await server.open(makeSet({ real: 4 }, { settings: { target_ratings: 1 } }));
    const visitor = await new Visitor().consent(study.link);
    const instructions = visitor.page;
    const replies = await times(4, () => visitor.submit({}, instructions));
    assert.ok(replies.every((reply) => reply.text.includes("Pair 1 of 4")));
  });

  test("a skipped item goes to the next person", async () => {
    const study = await server.open(makeSet({ real: 6 }, { settings: { trials: 1, target_ratings: 1 } }));
    for (let i = 0; i < 6; i++) await (await new Visitor().start(study.link)).submit(i === 2 ? { skip: 1 } : { rating: 1 });
    while (!(await isFull(study))) await (await new Visitor().start(study.link)).rate();
    const items = await server.exported(study, "items.csv");
    assert.deepEqual(items.map((item) => item.ratings), Array(6).fill("1"));
    assert.equal((await server.lists(study)).length, 7);
  });

  test("one scenario or family appears once in a list", async () => {
    const columns = (i) => (i < 30 ? { scenario: `Scenario ${i % 10}`, family: "" } : { family: `f${i % 10}` });
    const study = await server.open(makeSet({ real: 30, mutant: 30 }, { columns, settings: { trials: 20 } }));
    await startTogether(study, 6);
    for (const list of await server.lists(study)) {
      const groups = names(list).map((name) => Number(name.slice(5))).map((i) => `${i < 30} ${i % 10}`);
      assert.equal(new Set(groups).size, 20);
    }
  });

  test("a large family does not hold up a target", async () => {
    const study = await server.open(makeSet({ real: 100 }, { columns: (i) => ({ family: i < 20 ? "large" : "" }), settings: { trials: 10, target_ratings: 2 } }));
    await startTogether(study, 20);
    assert.equal(await isFull(study), true);
  });

  test("fixed blocks are dealt evenly by origin, and each is used in turn, in a fresh order", async () => {
    const study = await server.open(makeSet(PROTOCOL, { settings: { design: "blocks" } }));
    await startTogether(study, 36);
    const lists = await server.lists(study);
    for (const list of lists) {
      assert.equal(list.length, 50);
      assert.equal(new Set(list.map((item) => item.block)).size, 1);
      assertInProportion(list);
    }
    assert.equal(new Set(lists.slice(0, 18).flatMap(names)).size, 900);
    assert.equal(new Set(lists.map((list) => names(list).sort().join())).size, 18);
    assert.equal(new Set(lists.map((list) => names(list).join())).size, 36);
  });

  test("a block column is kept as it is", async () => {
    const columns = (i) => ({ block: i < 2 ? "short" : "long" });
    const study = await server.open(makeSet({ real: 7 }, { columns, settings: { design: "blocks", trials: 3 } }));
    await startTogether(study, 2);
    assert.deepEqual((await server.lists(study)).map((list) => `${list[0].block} ${list.length}`).sort(), ["long 5", "short 2"]);
  });
});
