// Times the whole processes of `flinch lab tests`, `growth` and `coverage`, at their usual size and at ten times that.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { percentile, show } from "./figures.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const FLINCH = path.resolve(ROOT, process.env.FLINCH_BUILD ?? "build", "flinch");
const SYS1 = path.join(ROOT, "../shared/reference/lab/musa-sys1.csv");
const RUNS = 5;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "flinch-bench-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

let state = 1;
const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;

/**
 * @param {string} name
 * @param {string[]} lines
 */
function write(name, lines) {
  fs.writeFileSync(path.join(scratch, name), `${lines.join("\n")}\n`);
  return path.join(scratch, name);
}

/**
 * Shows the median time of a lab command, and returns its result.
 * @param {string} what
 * @param {string[]} args
 * @param {number} [target] in seconds
 */
function time(what, args, target) {
  let output = "";
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    output = execFileSync(FLINCH, ["lab", ...args, "--json"], { encoding: "utf8", maxBuffer: 1 << 30 });
    return (performance.now() - start) / 1000;
  });
  const seconds = percentile(times, 0.5);
  show(what, `${seconds.toFixed(3)} s`, target ? `${target} s` : undefined, seconds < (target ?? 0));
  return JSON.parse(output);
}

/**
 * A random graph like a web application's: mostly short steps ahead, and some back to a few busy events.
 * @param {number} events
 * @param {number} arcCount
 */
function graph(events, arcCount) {
  const arcs = new Set(["[,e0", `e${events - 1},]`, ...Array.from({ length: events - 1 }, (_, i) => `e${i},e${i + 1}`)]);
  while (arcs.size < arcCount) {
    const from = Math.floor(uniform() * events);
    const to = uniform() < 0.8 ? from + uniform() * 12 : events * uniform() ** 3;
    arcs.add(`e${from},${to >= events || uniform() < 0.03 ? "]" : `e${Math.floor(to)}`}`);
  }
  return write("graph.csv", ["from,to", ...arcs]);
}

/**
 * @param {string} name
 * @param {number} runs each of 250 files with 70 lines
 */
function coverage(name, runs) {
  const record = () => Array.from({ length: 70 }, (_, line) => `DA:${line + 1},${+(uniform() < 0.3 / runs)}`).join("\n");
  const run = () => Array.from({ length: 250 }, (_, file) => `SF:src/${file}.c\n${record()}\nend_of_record`).join("\n");
  return write(name, Array.from({ length: runs }, (_, i) => `TN:run${i}\n${run()}`));
}

console.log("tests from random event graphs");
for (const [events, arcs, target] of [[641, 1888, 0.1], [6410, 18880, 5]])
  assert.equal(time(`${events} events, ${arcs} arcs`, ["tests", graph(events, arcs)], target).sequences, arcs);
time("641 events, 1888 arcs, length 4", ["tests", graph(641, 1888), "--length", "4"]);

console.log("reliability growth, 13 models");
if (fs.existsSync(SYS1)) {
  time("SYS1, 136 failures", ["growth", SYS1, "--holdout", "0"], 0.1);
  time("SYS1, with a third held out and fitted again", ["growth", SYS1], 0.1);
} else {
  console.log("  SYS1 skipped: the data is not here");
}
for (const count of [1000, 10000]) {
  const times = Float64Array.from({ length: count }, () => -Math.log(1 - 0.9 * uniform())).sort();
  assert.ok(time(`${count} simulated failures`, ["growth", write("failures.csv", ["time", times.join("\n")])]).growth);
}

console.log("coverage of 17,500 lines");
for (const runs of [20, 200]) time(`${runs} runs in use`, ["coverage", coverage("tests.info", 5), coverage("use.info", runs)]);
