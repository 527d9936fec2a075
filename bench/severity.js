// Times the whole `flinch lab cluster` process beside SciPy's linkage alone, then training and prioritizing.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { simulatedItems, simulatedProfiles, simulatedSuite } from "../tests/lab/severity/simulated.js";
import { ROOT, scratch } from "../tests/support/command.js";
import { show } from "./figures.js";

const FLINCH = path.resolve(ROOT, process.env.FLINCH_BUILD ?? "build", "flinch");
const RUNS = 3;
const folder = scratch();
const run = (program, args) => execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, cwd: folder });

/** The fastest of some runs. */
function lab(args, runs = 1) {
  let seconds = Infinity;
  let output;
  for (let i = 0; i < runs; i++) {
    const start = performance.now();
    output = run(FLINCH, ["lab", ...args, "--json"]);
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  return { seconds, result: JSON.parse(output) };
}

console.log("cluster, 3,000 simulated profiles of 1,000 features");
fs.writeFileSync(path.join(folder, "profiles.csv"), simulatedProfiles({ count: 3000, width: 1000, groups: 30 }));
for (const metric of ["euclidean", "manhattan"]) {
  const flinch = lab(["cluster", "profiles.csv", "--distance", metric], RUNS);
  const scipy = JSON.parse(run("/usr/bin/python3", [path.join(ROOT, "bench/linkage.py"), "profiles.csv", metric, `${RUNS}`]));
  const ratio = scipy.seconds / flinch.seconds;

  scipy.linkage.forEach((join, i) => assert.ok(Math.abs(join[2] / flinch.result.linkage[i][2] - 1) < 1e-9, `join ${i} differs`));
  show(`SciPy's linkage, ${metric}`, `${ratio.toFixed(1)}x (${scipy.seconds.toFixed(2)} s / ${flinch.seconds.toFixed(2)} s)`, "2x", ratio >= 2);
}

console.log("train and prioritize, simulated, at the usual size and at ten times that");
for (const scale of [1, 10]) {
  fs.writeFileSync(path.join(folder, "items.csv"), simulatedItems(900 * scale));
  lab(["rate", "items.csv", "--truth=strong=1.5", `--raters=${400 * scale}`, "--csv=ratings.csv"]);
  show(`train, ${900 * scale} items`, `${lab(["train", "ratings.csv", "--items=items.csv"]).seconds.toFixed(2)} s`);
}
for (const scale of [1, 10]) {
  const { args } = simulatedSuite({ tests: 100 * scale, faults: 400 * scale, modules: 200 });
  show(`prioritize, ${100 * scale} tests, ${400 * scale} faults, coverage`, `${lab(["prioritize", ...args]).seconds.toFixed(2)} s`);
}
