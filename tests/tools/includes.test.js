import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, run, scratch } from "../support/command.js";

/** Runs the check on a tree of files, each given with the one header that it includes. */
function check(files) {
  const cwd = scratch();
  for (const [file, header] of Object.entries(files)) {
    fs.mkdirSync(path.join(cwd, path.dirname(file)), { recursive: true });
    fs.writeFileSync(path.join(cwd, file), `#include ${header}\n`);
  }
  return run(path.join(ROOT, "tools/check-includes"), [], { cwd });
}

const MAY_USE = {
  base: [],
  db: ["base"],
  analysis: ["base"],
  lab: ["base", "analysis"],
  study: ["base", "db", "analysis"],
  accounts: ["base", "db", "analysis", "study"],
  server: ["base", "db", "analysis", "study", "accounts"],
  cli: ["base", "db", "analysis", "lab", "study", "accounts", "server"],
};

test("the check of includes refuses each that points the wrong way, and no other", async () => {
  const right = { "db/pq.c": "<libpq-fe.h>", "server/kore/k.c": "<kore/kore.h>", "base/g.c": "<gio/gio.h>" };
  const wrong = { "study/pq.c": "<libpq-fe.h>", "server/pages/k.c": "<kore/kore.h>", "lab/deep/up.h": '"../x.h"' };
  for (const [user, allowed] of Object.entries(MAY_USE)) {
    for (const used of Object.keys(MAY_USE)) {
      (used === user || allowed.includes(used) ? right : wrong)[`${user}/uses_${used}.c`] = `"${used}/x.h"`;
    }
  }
  assert.equal((await check(right)).status, 0);

  const { status, stdout } = await check({ ...wrong, ...right });
  assert.equal(status, 1);
  assert.deepEqual(stdout.match(/^[^:\n]+/gm).sort(), Object.keys(wrong).sort());
});

test("it sees Kore and libpq behind other headers", async () => {
  const { status, stdout } = await check({
    "cli/a.c": '"server/b.h"',
    "server/kore/c.h": "<kore/kore.h>",
    "server/b.h": '"server/kore/c.h"',
    "study/d.c": '"db/e.h"',
    "db/e.h": "<libpq-fe.h>",
  });
  assert.equal(status, 1);
  assert.deepEqual(stdout.trim().split("\n"), [
    "cli/a.c: may not include server/b.h -> server/kore/c.h -> kore/kore.h",
    "server/b.h: may not include server/kore/c.h -> kore/kore.h",
    "study/d.c: may not include db/e.h -> libpq-fe.h",
  ]);
});

test("it refuses a circle of modules, and names them", async () => {
  const chain = { "study/a.c": '"study/b.h"', "study/b.h": '"study/c.h"', "study/b.c": '"study/b.h"' };
  assert.equal((await check(chain)).status, 0);

  const { status, stdout } = await check({ ...chain, "study/c.c": '"study/a.h"' });
  assert.equal(status, 1);
  assert.match(stdout, /^A circle of includes:/);
  assert.deepEqual(stdout.match(/study\/\w+/g).sort(), ["study/a", "study/b", "study/c"]);
});
