import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { BUILD, ENVIRONMENT, ROOT, flinch, flinchRefuses, run, scratch } from "../support/command.js";
import { useServer } from "../support/server.js";
import { makeSet } from "../support/sets.js";
import { times } from "../support/visitor.js";
import { addressOf } from "./contents.js";

const MIGRATIONS = fs.readdirSync(path.join(ROOT, "migrations")).length;

describe("migrations", () => {
  const server = useServer();

  async function database(name, how = "") {
    await server.sql(`CREATE DATABASE ${name} ${how}`);
    const sql = async (statement) => (await run("psql", ["-XAtq", addressOf(server, name), "-c", statement])).stdout.trim();
    return { sql, list: ["list", "--database", addressOf(server, name), "--data", scratch()] };
  }

  test("programs that start together apply each one once", async () => {
    const { sql, list } = await database("together");
    await times(6, () => flinch(list));
    assert.equal(await sql("SELECT count(*), max(version) FROM migration"), `${MIGRATIONS}|${MIGRATIONS}`);
  });

  test("one that fails leaves nothing of itself, and the next start goes on from there", async () => {
    const { sql, list } = await database("blocked");
    await sql("CREATE TABLE journal ()");
    assert.match(await flinchRefuses(list), /stays at schema version 1.*"journal" already exists/);
    assert.equal(await sql("SELECT max(version), to_regclass('account') FROM migration"), "1|");
    await sql("DROP TABLE journal");
    await flinch(list);
  });

  test("a database that cannot hold every language is refused", async () => {
    const { list } = await database("narrow", "ENCODING LATIN1 TEMPLATE template0");
    assert.match(await flinchRefuses(list), /encoding is LATIN1.*createdb --encoding UTF8/);
  });
});

test("a cluster from an older PostgreSQL gets steps that work", async () => {
  const data = path.join(scratch(), "Ann's data");
  await flinch(["import", makeSet({ real: 2 }), "--study", "old", "--data", data]);
  const versionFile = path.join(data, "private/postgresql/cluster/PG_VERSION");
  const version = fs.readFileSync(versionFile);

  fs.writeFileSync(versionFile, "98\n");
  assert.match(await flinchRefuses(["list", "--data", data]), /needs PostgreSQL 98\. Install the package postgresql-98/);
  fs.writeFileSync(versionFile, "8\n");
  const [install, ...steps] = (await flinchRefuses(["list", "--data", data])).match(/^ {2}.*/gm);
  assert.match(install, /apt-get install postgresql-8 /);

  fs.writeFileSync(versionFile, version); // in place of that first step
  const { status, stderr } = await run("sh", ["-c", steps.join("\n")], { env: { PATH: `${BUILD}:${ENVIRONMENT.PATH}` } });
  assert.equal(status, 0, stderr);
  assert.match(await flinch(["list", "--data", data]), /^old /m);
  assert.ok(fs.existsSync(path.join(data, "private/postgresql-8/cluster")));
});
