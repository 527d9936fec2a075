// Keeps a backup of today's schema, and what it holds, for every later version to open.
// Run it before a release that has new migrations: make && FLINCH_BUILD=build node tests/db/make-fixture.js
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../support/command.js";
import { PASSWORD } from "../support/console.js";
import { Server } from "../support/server.js";
import { populate, tables } from "./contents.js";

const server = await new Server().start();
try {
  const { study, owner, rater } = await populate(server);
  const ratings = await server.exported(study);
  const rows = await tables(server);
  const empty = Object.keys(rows).filter((name) => rows[name].length === 0);
  assert.deepEqual(empty, [], "populate() in contents.js must put a row in every table");

  const name = path.join(ROOT, `tests/db/fixtures/schema-${rows.migration.length}`);
  await server.flinch("backup", `${name}.flinch`);
  const expected = {
    study: study.name,
    owner: { email: owner.email, password: PASSWORD },
    rater: { address: new URL(rater.page.address).pathname, position: rater.position, scenario: rater.scenario },
    ratings,
    rows,
  };
  fs.writeFileSync(`${name}.json`, JSON.stringify(expected).replaceAll("},{", "},\n{") + "\n");
  console.log(`Wrote ${name}.flinch and .json`);
} finally {
  await server.stop();
}
