// Runs the built programs as a user would.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = path.resolve(ROOT, process.env.FLINCH_BUILD ?? "build/sanitize");
export const FLINCH = path.join(BUILD, "flinch");

// Debian's /usr/bin/psql is a Perl script that finds the newest of these, and takes longer than most statements.
const POSTGRES = "/usr/lib/postgresql";
const postgresVersions = fs.existsSync(POSTGRES) ? fs.readdirSync(POSTGRES).sort((a, b) => b - a) : [];
export const PSQL = postgresVersions.map((version) => path.join(POSTGRES, version, "bin/psql")).find(fs.existsSync) ?? "psql";

// Nothing of the developer's own set-up may reach a test.
export const ENVIRONMENT = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(FLINCH_|PG)/.test(name))),
  G_DEBUG: "fatal-criticals",
  ...(BUILD.endsWith("sanitize") && { G_SLICE: "always-malloc" }),
};

const scratchRoot = fs.mkdtempSync(path.join(os.tmpdir(), "flinch-test-"));
process.on("exit", () => fs.rmSync(scratchRoot, { recursive: true, force: true }));

/** A new folder that is removed when the test file ends. */
export function scratch() {
  return fs.mkdtempSync(path.join(scratchRoot, "t"));
}

/** Runs a program to its end. Any sanitizer report fails the test. */
export async function run(program, args = [], { env, ...options } = {}) {
  const result = await new Promise((resolve) => {
    const settings = { env: { ...ENVIRONMENT, ...env }, maxBuffer: 1 << 28, ...options };
    execFile(program, args, settings, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
  assert.doesNotMatch(result.stderr, /Sanitizer|runtime error|CRITICAL/);
  return result;
}

/** Runs `flinch`, which must succeed, and returns what it printed. */
export async function flinch(args, options) {
  const { status, stdout, stderr } = await run(FLINCH, args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Runs `flinch`, which must refuse, and returns its message. */
export async function flinchRefuses(args, options) {
  const { status, stderr } = await run(FLINCH, args, options);
  assert.ok(status === 1 || status === 2, `exit status ${status}: ${stderr}`);
  return stderr;
}
