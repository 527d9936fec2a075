// What a mutant of DokuWiki costs, against its bare replay: restoring each session's state and sending its requests.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { show } from "./figures.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const FLINCH = path.resolve(ROOT, process.env.FLINCH_BUILD ?? "build", "flinch");
const MUTANTS = 3;
const ROUNDS = 2;
const TARGET = 1.3;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "flinch-bench-"));
const subject = path.join(scratch, "dokuwiki");
const out = path.join(scratch, "mutants");
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

/** @param {string[]} args */
function timed(...args) {
  const start = performance.now();
  execFileSync(FLINCH, ["lab", ...args, "--state", "initial"], { stdio: "ignore" });
  return performance.now() - start;
}

/**
 * Each mutant's time, from one line of progress to the next. The first has no such start.
 * @param {string} coverage
 * @param {boolean} restart
 */
async function timeMutants(coverage, restart) {
  const file = path.join(subject, "subject.json");
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, "utf8")), restart }));
  const args = ["lab", "mutate", subject, "--count", `${MUTANTS + 1}`, "--coverage", coverage, "--state", "initial", "--out", out];
  const mutate = spawn(FLINCH, args, { stdio: ["ignore", "ignore", "pipe"] });
  const times = new Map();
  let last = 0;
  for await (const line of readline.createInterface({ input: mutate.stderr })) {
    const name = /: (m-\w+) is exposed/.exec(line)?.[1];
    if (name && last > 0) times.set(name, performance.now() - last);
    last = performance.now();
  }
  assert.equal(times.size, MUTANTS);
  return times;
}

execFileSync(path.join(ROOT, "subjects/dokuwiki/prepare"), [subject], { env: { ...process.env, FLINCH }, stdio: "ignore" });

// With the sessions' names taken out of the coverage, none can be skipped.
const nameless = path.join(scratch, "all.info");
const repeated = path.join(scratch, "sessions");
fs.mkdirSync(repeated);
for (const file of fs.readdirSync(path.join(subject, "sessions"))) {
  const lcov = fs.readFileSync(path.join(subject, "coverage", file.replace(".har", ".info")), "utf8");
  fs.appendFileSync(nameless, lcov.replace(/^TN:.*\n/, ""));
  for (let round = 0; round < ROUNDS; round++)
    fs.copyFileSync(path.join(subject, "sessions", file), path.join(repeated, `${round}-${file}`));
}

const draw = (/** @type {number} */ count) => timed("mutate", subject, "--list", "--count", `${count}`, "--out", out);
const finding = draw(1);
const drawing = (draw(21) - finding) / 20;
const restarted = await timeMutants(nameless, true);
const running = await timeMutants(nameless, false);
let bare = 0;
for (const name of running.keys()) {
  // The difference leaves out copying the source and starting the application.
  const replay = ["replay", subject, "--fault", path.join(out, "patches", `${name}.patch`)];
  bare += (timed(...replay, "--sessions", repeated) - timed(...replay)) / (ROUNDS - 1) / MUTANTS;
}

console.log(`Mutants of DokuWiki, with all 10 sessions (mean of ${MUTANTS})`);
show("Copying the source and finding all mutants", `${finding.toFixed(0)} ms`);
show("A bare replay, on the running application", `${bare.toFixed(0)} ms`);
for (const [how, times] of Object.entries({ "with a restart (default)": restarted, 'with "restart": false': running })) {
  const mutant = drawing + [...times.values()].reduce((sum, time) => sum + time) / MUTANTS;
  show(`A mutant ${how}`, `${mutant.toFixed(0)} ms, ${(mutant / bare).toFixed(2)} times`, `${TARGET} times`, mutant / bare <= TARGET);
}
