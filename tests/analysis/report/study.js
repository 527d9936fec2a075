// Simulated studies, saved as an export saves them.
import fs from "node:fs";
import path from "node:path";
import { flinch, scratch } from "../../support/command.js";

const ORIGINS = ["real", "real", "manual", "mutant", "none"];
const SEVERITY = { real: 2.4, manual: 2.2, mutant: 1.3, none: -0.6 };
const quote = (cell) => `"${String(cell).replaceAll('"', '""')}"`;

function normalDraws(seed) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/**
 * The last application has real faults only, if `lopsided`. Database faults are worse, rater r0 is strict, and the
 * control i4 looks broken. `mark` is put before every name.
 */
export function simulate({ raters = 24, items = 120, lopsided = false, mark = "" } = {}) {
  const normal = normalDraws(7);
  const faults = Array.from({ length: items }, (_, i) => {
    const application = ["Wiki", "Shop", "Forum"][i % 3];
    const origin = lopsided && application === "Forum" ? "real" : ORIGINS[i % 5];
    const kind = origin === "none" ? "" : ["database", "style", "link", "form"][i % 4];
    const severity = i === 4 ? 3 : SEVERITY[origin] + (origin === "none" ? 0 : 0.8 * normal() + (kind === "database" ? 1.2 : -0.4));
    return { name: `i${i}`, origin, application, kind, severity };
  });
  const rows = [["rater", "item", "rating", "origin", "application", "excluded", "simulated", `${mark}kind`]];
  for (let r = 0; r < raters; r++) {
    const bias = r === 0 ? 1.2 : 0.2 * normal();
    for (const [i, { name, origin, application, kind, severity }] of faults.entries()) {
      if (raters > 2 && normal() > 0) continue;
      const rating = Math.max(0, Math.min(4, Math.round(severity + bias + 0.8 * normal())));
      const skipped = (i + r) % 97 === 96;
      rows.push([`${mark}r${r}`, mark + name, skipped ? "" : rating, origin, mark + application, +(r === 5), 1, kind && mark + kind]);
    }
  }
  const survey = Array.from({ length: 12 }, () => [1, 2, 3, 2, 2].map((share) => Math.round(10 * share * Math.exp(0.4 * normal()))));
  const folder = scratch();
  const save = (name, lines) => fs.writeFileSync(path.join(folder, name), lines.map((line) => line.map(quote).join() + "\n").join(""));
  save("ratings.csv", rows);
  save("survey.csv", [[0, 1, 2, 3, 4].map((level) => `level${level}`), ...survey]);
  fs.writeFileSync(path.join(folder, "analysis.json"), "{}");
  return path.join(folder, "ratings.csv");
}

/** Runs `flinch analyze --out`, and returns the folder and its files' texts by name. */
export async function report(table, ...options) {
  const folder = scratch();
  await flinch(["analyze", table, "--out", folder, ...options]);
  const list = (inner) =>
    fs
      .readdirSync(path.join(folder, inner), { withFileTypes: true })
      .flatMap((entry) => (entry.isDirectory() ? list(entry.name) : [path.join(inner, entry.name)]));
  const files = Object.fromEntries(list("").map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
  return { folder, files, summary: JSON.parse(files["summary.json"]) };
}
