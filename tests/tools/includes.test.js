import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, run, scratch } from "../support/command.js";

test("the check of includes refuses each that points the wrong way, and no other", async () => {
  const wrong = { "base/a.c": '"analysis/x.h"', "lab/deep/b.h": '"db/db.h"', "server/c.c": "<libpq-fe.h>", "server/pages/d.c": "<kore/kore.h>" };
  const right = { "analysis/e.c": '"base/x.h"', "study/f.c": "<libpq-fe.h>", "server/kore/g.c": "<kore/kore.h>", "cli/h.c": '"lab/x.h"' };
  const cwd = scratch();
  for (const [file, header] of Object.entries({ ...wrong, ...right })) {
    fs.mkdirSync(path.join(cwd, path.dirname(file)), { recursive: true });
    fs.writeFileSync(path.join(cwd, file), `#include ${header}\n`);
  }
  const { status, stdout } = await run(path.join(ROOT, "tools/check-includes"), [], { cwd });
  assert.equal(status, 1);
  assert.deepEqual(stdout.match(/^[^:\n]+/gm).sort(), Object.keys(wrong).sort());
});
