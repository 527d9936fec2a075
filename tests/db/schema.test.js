// Versions of PostgreSQL print the same definition differently. So db/schema.sql is not compared as text: it is
// loaded into an empty database, and the same PostgreSQL prints both.
import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { run } from "../support/command.js";
import { useServer } from "../support/server.js";
import { addressOf } from "./contents.js";
import { SCHEMA_FILE, printSchema, runFile } from "./schema.js";

const isComment = (line) => /^\s*--/.test(line);

/** pg_dump's own account, which has whatever print-schema.sql might overlook. */
async function definitions(address) {
  const { status, stdout, stderr } = await run("pg_dump", ["--schema-only", "--no-owner", "--no-comments", address]);
  assert.equal(status, 0, stderr);
  return stdout.split("\n").filter((line) => !/^(--|\\(un)?restrict|$)/.test(line));
}

describe('db/schema.sql is up to date, or needs "make schema"', () => {
  const server = useServer();

  test("it defines what the migrations define", async () => {
    await server.sql("CREATE DATABASE from_file");
    await runFile(addressOf(server, "from_file"), SCHEMA_FILE);
    assert.deepEqual(await definitions(addressOf(server, "from_file")), await definitions(addressOf(server)));
  });

  test("it has their comments", async () => {
    const comments = (text) => text.split("\n").filter(isComment);
    assert.deepEqual(comments(fs.readFileSync(SCHEMA_FILE, "utf8")), comments(await printSchema(addressOf(server))));
  });
});
