import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { BUILD, run } from "../support/command.js";

// From an archive, the linker takes the first function of a name and says nothing of the second.
test("no two files of the library define the same name", async () => {
  const { stdout } = await run("nm", ["--defined-only", "--extern-only", path.join(BUILD, "libflinch.a")]);
  const names = [...stdout.matchAll(/^\w+ [TDRB] (\w+)$/gm)].map(([, name]) => name).sort();
  assert.ok(names.includes("table_read"));
  assert.deepEqual(names.filter((name, i) => name === names[i - 1]), []);
});
