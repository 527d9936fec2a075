// Simulated inputs with a known truth, for the tests and the benchmark.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { flinch, scratch } from "../../support/command.js";
import { seededRandom } from "../../support/random.js";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const csv = (rows) => rows.map((row) => `${row}\n`).join("");
export const lab = async (...args) => JSON.parse(await flinch(["lab", ...args, "--json"]));

export function near(actual, expected, tolerance) {
  assert.ok(typeof actual === "number" && Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

/** Writes a scratch file, and returns its path. */
export function file(name, content) {
  const place = path.join(scratch(), name);
  fs.writeFileSync(place, content);
  return place;
}

export function seededNormal(seed) {
  const random = seededRandom(seed);
  return () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Row n belongs to group n % groups. No two distances are equal. */
export function simulatedProfiles({ count, width, groups, offset = 0, seed = 1 }) {
  const normal = seededNormal(seed);
  const centres = times(groups, () => times(width, () => offset + 50 + 10 * normal()));
  const rows = times(count, (row) => [row, ...centres[row % groups].map((centre) => (centre + normal()).toFixed(6))]);
  return csv([["id", ...times(width, (index) => `f${index}`)], ...rows]);
}

/** Items with independent columns, for `flinch lab rate`. Every tenth is a control. */
export function simulatedItems(count, seed = 1) {
  const normal = seededNormal(seed);
  const origin = (index) => (index % 10 === 9 ? "none" : ["real", "manual", "mutant"][index % 3]);
  const row = (index) => [`i${index}`, origin(index), ...times(3, () => (100 + 20 * normal()).toFixed(3))];
  return csv(["item,origin,strong,weak,idle", ...times(count, row)]);
}

/**
 * Each test runs a few modules, and exposes most faults that lie in them. Faults in the first tenth of the modules
 * are severe. Returns the arguments for `flinch lab prioritize`.
 */
export function simulatedSuite({ tests, faults, modules, seed = 1 }) {
  const random = seededRandom(seed);
  const draw = () => Math.floor(random() * modules);
  const runs = times(tests, () => [...new Set(times(3, draw))]);
  const homes = times(faults, draw);
  const exposures = runs.flatMap((run, test) => [
    `t${test},`,
    ...homes.flatMap((home, fault) => (run.includes(home) && random() < 0.7 ? [`t${test},f${fault}`] : [])),
  ]);
  const record = (module) => `SF:m${module}.php\n${times(20, (line) => `DA:${line + 1},1\n`).join("")}end_of_record\n`;
  const coverage = runs.map((run, test) => `TN:t${test}\n${["shared", ...run].map(record).join("")}`).join("");
  const severities = homes.map((home, fault) => `f${fault},${home < modules / 10 ? 4 : 0.1}`);
  return {
    args: [
      file("exposures.csv", csv(["test,fault", ...exposures])),
      file("severities.csv", csv(["fault,severity", ...severities])),
      `--coverage=${file("coverage.info", coverage)}`,
    ],
  };
}
