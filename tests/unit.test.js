// Runs the C unit tests, so that one runner counts every test.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BUILD, ROOT, run, scratch } from "./support/command.js";

const programs = fs
  .readdirSync(path.join(ROOT, "tests"), { recursive: true })
  .filter((file) => file.endsWith("_test.c"))
  .map((file) => path.join("tests", file.slice(0, -".c".length)))
  .sort();

for (const program of programs) {
  test(program, async (t) => {
    const { status, stdout, stderr } = await run(path.join(BUILD, program), [], { cwd: ROOT, env: { TMPDIR: scratch() } });
    assert.equal(status, 0, stdout + stderr);
    const cases = [...stdout.matchAll(/^ok \d+ (\S+)(?: # SKIP (.*))?/gm)];
    assert.notEqual(cases.length, 0, "the program ran no test");
    for (const [, name, skip] of cases) {
      if (skip) await t.test(name, { skip });
    }
    t.diagnostic(`${cases.length} cases`);
  });
}
