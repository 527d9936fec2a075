// Run by `make schema`, this writes db/schema.sql. schema.test.js fails when the file is stale.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { ROOT, run } from "../support/command.js";
import { Server } from "../support/server.js";
import { addressOf } from "./contents.js";

export const SCHEMA_FILE = path.join(ROOT, "db/schema.sql");

const HEAD = `-- Today's schema, for reading. "make schema" writes it from migrations/, so do not edit it.
-- The comments on tables, columns, views and functions come from the migrations' COMMENT statements.

SET check_function_bodies = off;
`;

/** Runs a file of SQL, and returns what it prints. */
export async function runFile(address, file) {
  const { status, stdout, stderr } = await run("psql", ["-XAtq", "-v", "ON_ERROR_STOP=1", address, "-f", file]);
  assert.equal(status, 0, stderr);
  return stdout;
}

export const printSchema = async (address) => HEAD + (await runFile(address, path.join(ROOT, "tests/db/print-schema.sql")));

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const server = await new Server().start();
  try {
    fs.writeFileSync(SCHEMA_FILE, await printSchema(addressOf(server)));
  } finally {
    await server.stop();
  }
}
