// The commands of docs/lab/test-design.md, on the real DokuWiki.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BUILD, FLINCH, ROOT, run, scratch } from "../../support/command.js";

test("generated tests run on DokuWiki, expose faults, and feed growth and coverage", async () => {
  const cwd = scratch();
  const read = (name) => fs.readFileSync(path.join(cwd, "design", name), "utf8");
  fs.symlinkSync(BUILD, path.join(cwd, "build"));
  fs.symlinkSync(path.join(ROOT, "subjects"), path.join(cwd, "subjects"));
  for (const [, command] of fs.readFileSync(path.join(ROOT, "docs/lab/test-design.md"), "utf8").matchAll(/```sh\n(.*?)```/gs)) {
    const { status, stderr } = await run("sh", ["-c", command.replace("--count 80", "--count 2")], { cwd, env: { FLINCH } });
    assert.equal(status, 0, `${command}${stderr}`);
  }

  const responses = read("clean/responses.csv").trim().split("\n").slice(1);
  assert.equal(responses.filter((row) => row.includes(",200,")).length, 34);
  // Saving takes the login's cookie and the form's hidden fields, and logging out the link's token.
  assert.match(read("clean/test-004/006.html"), /<strong>salsify<\/strong>/);
  assert.match(read("clean/test-004/010.html"), /<strong>salsify<\/strong>/);
  assert.doesNotMatch(read("clean/test-004/007.html"), /Logged in as/);

  const failures = read("mutants/failures.csv").trim().split("\n").slice(1);
  assert.ok(failures.includes("1,list-without-numbers,34"));
  const growth = JSON.parse(read("report/growth.json"));
  assert.deepEqual([growth.failures, growth.end], [failures.length, 34]);

  const { files, runs } = JSON.parse(read("report/coverage.json"));
  const file = (name) => files.find((each) => each.file === name);
  assert.equal(runs, 10);
  assert.deepEqual([file("inc/Ui/Recent.php").tested, file("inc/Ui/Recent.php").runs], [0, 2]);
  assert.ok(file("inc/Action/Cancel.php").only_tested > 0);
});
