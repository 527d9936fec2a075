// The report's files beside a real export.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { flinch, scratch } from "../../support/command.js";
import { makeSet } from "../../support/sets.js";

test("the codebook explains every column of an export's tables", async () => {
  const [data, out] = [scratch(), scratch()];
  await flinch(["import", makeSet({ real: 2 }, { columns: () => ({ language: "C" }) }), "--study", "s", "--data", data]);
  await flinch(["export", "s", "--out", out, "--data", data]);
  const read = (name) => fs.readFileSync(path.join(out, name), "utf8");
  const sections = read("codebook.txt").split(/^== /m);
  const tables = fs.readdirSync(out).filter((name) => name.endsWith(".csv"));

  assert.ok(tables.includes("raters.csv"));
  for (const table of tables) {
    const explained = sections.find((section) => section.startsWith(table)).match(/^\w.*(?=\n {4})/gm).join(", ").split(", ");
    const columns = read(table).split("\n")[0].split(",");
    assert.deepEqual(columns.filter((column) => !explained.includes(column)), [], table);
  }
});
