// Flags: at their thresholds in a table, and the same on the Raters page, in the export and in the report.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { flinch, flinchRefuses, scratch } from "../../support/command.js";
import { Researcher } from "../../support/console.js";
import { useServer } from "../../support/server.js";
import { makeSet, parseCsv, toCsv } from "../../support/sets.js";
import { Visitor } from "../../support/visitor.js";

const flagsOf = ({ screening }) => Object.fromEntries(screening.flagged.map(({ rater, flags }) => [rater, flags]));

/** Each rater answers `count` items, well unless `change` says otherwise. */
function tableOf(raters) {
  const usual = (i) => ({ item: `i${i}`, rating: i % 5, response_ms: 8000, answered_at: "", checks_shown: "", checks_failed: "" });
  const rows = Object.entries(raters).flatMap(([rater, [count, change = () => ({})]]) =>
    Array.from({ length: count }, (_, i) => ({ rater, ...usual(i), ...change(i) })));
  const file = path.join(scratch(), "ratings.csv");
  fs.writeFileSync(file, toCsv(rows));
  return file;
}
const analyze = async (raters) => JSON.parse(await flinch(["analyze", tableOf(raters), "--json"]));
const crowd = (change) => Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`honest${i}`, [20, change]]));
const every = (seconds) => (i) => ({ response_ms: "", answered_at: new Date(1.8e12 + 1000 * seconds * i).toISOString() });

test("each flag starts at its threshold", async () => {
  const summary = await analyze({
    ...crowd(),
    fast: [5, (i) => ({ response_ms: i < 3 ? 1999 : 60000 })],
    brisk: [5, () => ({ response_ms: 2000 })],
    fastButFew: [4, () => ({ response_ms: 100 })],
    fastUntimed: [5, every(1)],
    briskUntimed: [5, every(2)],
    stuck: [10, () => ({ rating: 0 })],
    stuckButFew: [9, () => ({ rating: 0 })],
    skips: [5, (i) => (i < 3 ? { rating: "" } : {})],
    skipsAll: [20, () => ({ rating: "" })],
    skipsHalf: [6, (i) => (i < 3 ? { rating: "" } : {})],
    fails: [20, (i) => (i === 7 ? { checks_shown: 2, checks_failed: 1 } : {})],
    slips: [20, () => ({ checks_shown: 3, checks_failed: 1 })],
    contrary: [20, (i) => ({ rating: 4 - (i % 5) })],
  });
  assert.deepEqual(flagsOf(summary), {
    contrary: "low_agreement", fails: "failed_checks", fast: "speeder", fastUntimed: "speeder",
    skips: "mostly_skipped", skipsAll: "mostly_skipped", stuck: "one_answer low_agreement",
  });
  assert.deepEqual([summary.counts.raters, summary.screening.without_flagged.faulty.counts.raters], [32, 26]);

  const slowTask = await analyze({ ...crowd(() => ({ response_ms: 30000 })), fast: [5, () => ({ response_ms: 5900 })], brisk: [5, () => ({ response_ms: 6100 })] });
  assert.deepEqual(flagsOf(slowTask), { fast: "speeder" });
});

test("the report says so when nobody is flagged, or everybody", async () => {
  for (const [response_ms, sentence] of [[8000, /No rater is flagged/], [500, /20 of 20 raters are flagged.* No rating is left/]]) {
    const folder = scratch();
    await flinch(["analyze", tableOf(crowd(() => ({ response_ms }))), "--out", folder]);
    assert.match(fs.readFileSync(path.join(folder, "report.html"), "utf8"), sentence);
  }
  assert.match(await flinchRefuses(["analyze", tableOf({ ann: [3, () => ({ response_ms: -5 })] })]), /row 2: "-5" in the column "response_ms" is negative/);
});

describe("flags in a study", () => {
  const server = useServer();

  test("the Raters page, raters.csv and the report agree, and nobody is excluded", async () => {
    const owner = await Researcher.add(server);
    const study = await server.open(makeSet({ real: 8, mutant: 9 }, { columns: (i) => ({ screening: i === 16 ? "check" : "" }) }));
    const address = `/admin/studies/${study.name}`;
    const well = (item) => ({ rating: item % 5, response_ms: 9000 });
    const kinds = [well, well, well, well,
      (item) => (item === 16 ? { ...well(item), rating: 0 } : well(item)),
      (item) => ({ ...well(item), response_ms: 700 }),
      (item) => ({ rating: item % 5 }),
      () => ({ rating: 2, response_ms: 9000 }),
      () => ({ skip: 1, response_ms: 9000 })];
    for (const answer of kinds) {
      const visitor = await new Visitor().start(study.link);
      await visitor.rate(Infinity, () => answer(Number(/\d+/.exec(visitor.scenario)[0])));
    }
    await server.sql(`SET session_replication_role = replica;
                      UPDATE answer SET answered_at = '2030-01-01'::timestamptz + position * interval '1.5 s'`);

    async function assertFlags(expected) {
      const file = async (name) => (await owner.get(`${address}/export/${name}`)).text;
      const summary = JSON.parse(await file("summary.json"));
      assert.deepEqual(flagsOf(summary), expected);
      const raters = parseCsv(await file("raters.csv")).filter(({ flags }) => flags);
      assert.deepEqual(Object.fromEntries(raters.map(({ rater, flags }) => [rater, flags])), expected);
      const rows = (await owner.get(`${address}/raters`)).text.split('<th scope="row">').slice(1);
      const shown = rows.map((row) => [row.slice(0, 5), [...row.matchAll(/badge flag">(.*?)</g)].map((match) => match[1].replace(" ", "_")).join(" ")]);
      assert.deepEqual(Object.fromEntries(shown.filter(([, flags]) => flags)), expected);
      return summary;
    }
    const others = { r0005: "failed_checks", r0006: "speeder", r0007: "speeder", r0009: "mostly_skipped" };
    const { counts, screening } = await assertFlags({ ...others, r0008: "one_answer low_agreement" });
    assert.equal(counts.raters, 8);
    assert.equal(screening.without_flagged.faulty.reml.icc_single, 1);
    assert.match((await owner.get(`${address}/results`)).text, /5 of 9 raters are flagged.* Without the flagged, ICC\(A,1\) is 1.000 \(with them, 0\.\d+\)/);

    await owner.post(`${address}/raters/exclude`, { rater: 8, reason: "One answer" });
    await assertFlags(others);
  });
});
