// Scores every oracle on DokuWiki and prints the table of docs/lab/evaluate.md:
//   node subjects/dokuwiki/score_oracles.js PREPARED_SUBJECT FOLDER
// It goes on from what FOLDER already holds.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { HARMLESS_EDITS } from "./harmless_edits.js";

const RERUNS = ["rerun-1", "rerun-2", "rerun-3", "rerun-4"];
const MINUTES_APART = 2;
const FLINCH = process.env.FLINCH ?? fileURLToPath(new URL("../../build/flinch", import.meta.url));
const [subject, folder] = process.argv.slice(2).map((argument) => path.resolve(argument));
assert.ok(folder, "Name a prepared subject and a folder for the runs.");
fs.mkdirSync(folder, { recursive: true });
process.chdir(folder);

/** @param {string[]} words */
function lab(...words) {
  return execFileSync(FLINCH, ["lab", ...words], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

/**
 * @param {string} run
 * @param {string[]} options
 */
function replay(run, ...options) {
  if (fs.existsSync(path.join(run, "responses.csv"))) return;
  console.error(`Replaying ${run}`);
  fs.rmSync(run, { recursive: true, force: true });
  lab("replay", subject, "--out", run, ...options);
}

/** @param {[string, string, string | RegExp, string]} edit */
function patchOf([name, file, before, after]) {
  const within = `lib/tpl/dokuwiki/${file}`;
  const original = path.join(subject, "site", within);
  const input = fs.readFileSync(original, "utf8").replace(before, after);
  const { status, stdout } = spawnSync("diff", ["-u", "-L", `a/${within}`, "-L", `b/${within}`, original, "-"], { input });
  assert.equal(status, 1, `The edit ${name} changes nothing.`);
  fs.writeFileSync("edit.patch", stdout);
  return "edit.patch";
}

/**
 * The rows of a table that the lab wrote.
 * @param {string} file
 */
function readRows(file) {
  const [names, ...rows] = fs.readFileSync(file, "utf8").replace("\uFEFF", "").trim().split(/\r?\n/)
    .map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/));
  return rows.map((cells) => Object.fromEntries(names.map((name, i) => [name, cells[i]])));
}

/**
 * Each page of a run beside the first clean run's. The second clean run teaches the mask, and is not scored.
 * @param {string} run
 * @param {string} kind
 */
function harmlessPairs(run, kind) {
  const actual = readRows(`${run}/responses.csv`);
  return readRows("clean/responses.csv").map(({ file, status }, i) => ({
    expected: `clean/${file}`,
    actual: `${run}/${file}`,
    clean: `clean-again/${file}`,
    label: "0",
    fault: run,
    kind,
    expected_status: status,
    actual_status: actual[i].status,
  }));
}

function seededPairs() {
  return readRows("set/work/pairs.csv").map((row) => ({
    ...row,
    expected: `set/work/${row.expected}`,
    actual: `set/work/${row.actual}`,
    kind: row.label === "1" ? "visible fault" : "unseen fault",
  }));
}

/**
 * @param {string} name
 * @param {Record<string, string>[]} pairs
 * @param {string[]} options
 */
function evaluate(name, pairs, ...options) {
  const columns = ["expected", "actual", "clean", "label", "fault", "kind", "expected_status", "actual_status"];
  const rows = [columns, ...pairs.map((pair) => columns.map((column) => pair[column] ?? ""))];
  fs.writeFileSync(`${name}.csv`, rows.map((row) => `${row.join(",")}\n`).join(""));
  return JSON.parse(lab("evaluate", `${name}.csv`, "--json", "--out", name, ...options)).oracles;
}

/**
 * @param {string} title
 * @param {any[]} oracles
 */
function printTable(title, oracles) {
  const three = (/** @type {number | null} */ number) => number?.toFixed(3) ?? "–";
  const kinds = (/** @type {any} */ oracle) => oracle.kinds.filter((/** @type {any} */ { label }) => label !== "fault");
  const headings = ["Oracle", "Precision", "Recall", "F1 [95%]", "Look/miss",
    ...kinds(oracles[0]).map((/** @type {any} */ { kind, pairs }) => `Alarms: ${kind} (${pairs})`)];
  const rows = oracles.map((oracle) => [
    `\`${oracle.oracle}\``,
    three(oracle.precision),
    three(oracle.recall),
    `${three(oracle.f1)} [${three(oracle.f1_lower)}, ${three(oracle.f1_upper)}]`,
    three(oracle.look_to_miss),
    ...kinds(oracle).map((/** @type {any} */ { alarms }) => alarms),
  ]);
  console.log(`\n${title}, with ${oracles[0].found + oracles[0].missed} visible faults\n`);
  for (const row of [headings, headings.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
}

const edits = Object.entries(HARMLESS_EDITS).flatMap(([kind, list]) => list.map((edit) => ({ kind, edit })));
for (const { edit } of edits) replay(`edits/${edit[0]}`, "--fault", patchOf(edit));
let due = 0;
for (const run of ["clean", "clean-again", ...RERUNS]) {
  if (!fs.existsSync(run)) await setTimeout(Math.max(0, due - Date.now()));
  replay(run);
  due = fs.statSync(`${run}/responses.csv`).mtimeMs + MINUTES_APART * 60000;
}
if (!fs.existsSync("set/build.json")) lab("build", subject, "--out", "set");

const seeded = seededPairs();
const reruns = RERUNS.flatMap((run) => harmlessPairs(run, "rerun"));
const edited = edits.map(({ kind, edit }) => harmlessPairs(`edits/${edit[0]}`, kind));
// A fault gives one page and an edit changes all, so the edits get an even spread of as many pages as the faults.
const each = Math.ceil(seeded.filter(({ label }) => label === "1").length / edits.length);
const sampled = edited.flatMap((pages, nth) =>
  Array.from({ length: each }, (_, i) => pages[(nth + Math.floor((i * pages.length) / each)) % pages.length]),
);
const balanced = [...reruns, ...sampled, ...seeded];
const headline = ["--oracle", "default", "--oracle", "learned"];

printTable(`${each} pages of each edit`, evaluate("scores", balanced));
printTable("Every page of each edit", evaluate("every-page", [...reruns, ...edited.flat(), ...seeded], ...headline));
printTable("No mask", evaluate("no-mask", balanced.map((pair) => ({ ...pair, clean: "" })), ...headline));
