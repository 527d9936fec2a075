// Times the whole `flinch analyze --json` process beside lme4's fits alone, and then on a study of ten times the size.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { show } from "./figures.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const FLINCH = path.resolve(ROOT, process.env.FLINCH_BUILD ?? "build", "flinch");
const CASES = [
  { folder: "tests/analysis/cases/simulated-protocol", runs: 5 },
  { folder: "tests/analysis/cases/simulated-overlap", runs: 5 },
  { folder: "../shared/reference/ratings/insteval", runs: 1 },
];
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "flinch-bench-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

/**
 * Runs a command to its end.
 * @param {string[]} command
 * @returns {{output: string, seconds: number, megabytes: number}}
 */
function measure(command) {
  const report = path.join(scratch, "time");
  // The shell takes the time, because starting a child from Node costs milliseconds of its own.
  const script = 'start=$EPOCHREALTIME; "$@"; status=$?; echo "$start $EPOCHREALTIME" >&3; exit $status';
  const output = path.join(scratch, "output");
  const file = fs.openSync(output, "w");
  const child = spawnSync("time", ["-f", "%M", "-o", report, "bash", "-c", script, "bash", ...command], {
    stdio: ["ignore", file, "pipe", "pipe"],
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C.UTF-8" },
  });
  fs.closeSync(file);
  assert.equal(child.status, 0, child.error?.message ?? child.stderr);
  const [start, end] = String(child.output[3]).split(" ").map(Number);
  return {
    output: fs.readFileSync(output, "utf8"),
    seconds: end - start,
    megabytes: Number(fs.readFileSync(report, "utf8")) / 1024,
  };
}

/**
 * The run with the median time.
 * @param {string} file
 * @param {number} runs
 */
function measureFlinch(file, runs) {
  const results = Array.from({ length: runs }, () => measure([FLINCH, "analyze", file, "--json"]));
  return results.sort((a, b) => a.seconds - b.seconds)[Math.floor(runs / 2)];
}

/**
 * The fits that the ICC needs: of all items, and of the faulty ones.
 * @param {string} file
 * @param {number} runs
 */
function measureLmer(file, runs) {
  const { output, megabytes } = measure(["Rscript", path.join(ROOT, "bench/lmer.R"), file, String(runs)]);
  const [seconds, icc] = output.trim().split(" ").map(Number);
  return { seconds, icc, megabytes };
}

/**
 * @param {number} a seconds
 * @param {number} b seconds
 */
function times(a, b) {
  return `${(a / b).toFixed(1)}x (${a.toFixed(3)} s / ${b.toFixed(3)} s)`;
}

/**
 * @param {string} file
 * @param {number} runs
 */
function compare(file, runs) {
  const flinch = measureFlinch(file, 4 * runs + 1);
  const lmer = measureLmer(file, runs);

  assert.ok(Math.abs(JSON.parse(flinch.output).reml.icc_single - lmer.icc) < 1e-4, "the two ICCs differ");
  const fast = lmer.seconds >= 10 * flinch.seconds;
  show("lmer's ICC fits over the whole analysis", times(lmer.seconds, flinch.seconds), "10x", fast);
  const share = flinch.megabytes / lmer.megabytes;
  const memory = `${share.toFixed(3)} (${flinch.megabytes.toFixed(0)} MB / ${lmer.megabytes.toFixed(0)} MB)`;
  show("share of R's memory", memory, "0.2", share < 0.2);
}

/**
 * Simulated ratings in which each rater draws 50 items, so that all are connected. Returns their file.
 * @param {number} itemCount
 * @param {number} raterCount
 */
function connectedStudy(itemCount, raterCount) {
  const origins = ["real", "manual", "real", "mutant", "real", "manual", "real", "mutant", "none"];
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const severities = Array.from({ length: itemCount }, (_, item) => (origins[item % 9] === "none" ? -1 : 2 + normal()));
  const rows = ["rater,item,rating,origin,application"];

  for (let rater = 0; rater < raterCount; rater++) {
    const bias = 0.4 * normal();
    const items = new Set();
    while (items.size < 50) items.add(Math.floor(uniform() * itemCount));
    for (const item of items) {
      const rating = Math.round(Math.min(4, Math.max(0, severities[item] + bias + normal())));
      rows.push(`r${rater},i${item},${rating},${origins[item % 9]},app${item % 17}`);
    }
  }
  const file = path.join(scratch, `${itemCount}.csv`);
  fs.writeFileSync(file, rows.join("\n"));
  return file;
}

for (const { folder, runs } of CASES) {
  const file = path.join(ROOT, folder, "ratings.csv");
  console.log(path.basename(folder));
  if (fs.existsSync(file)) compare(file, runs);
  else console.log("  skipped: the data is not here");
}

console.log("simulated, 9,000 items and 4,000 raters, connected");
const large = measureFlinch(connectedStudy(9000, 4000), 3);
const usual = measureLmer(connectedStudy(900, 400), 5);
assert.equal(JSON.parse(large.output).components, 1);
const scales = large.seconds <= 15 * usual.seconds;
show("the whole analysis over lmer for 900 and 400", times(large.seconds, usual.seconds), "at most 15x", scales);
show("memory", `${large.megabytes.toFixed(0)} MB`);
