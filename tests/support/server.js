// A real Flinch: Kore and a private PostgreSQL, in a data folder of their own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ENVIRONMENT, FLINCH, PSQL, flinch, run, scratch } from "./command.js";
import { dataFolder } from "./data-folder.js";
import { parseCsv } from "./sets.js";

// What Kore allocates for itself hangs on pools that the sanitizer cannot see into. Its worker may run as nobody.
const SUPPRESSIONS = path.join(os.tmpdir(), `flinch-leaks-${process.pid}`);
fs.writeFileSync(SUPPRESSIONS, "leak:kore_malloc\nleak:kore_seccomp_enable\n", { mode: 0o644 });
process.on("exit", () => fs.rmSync(SUPPRESSIONS));
const LSAN_OPTIONS = `print_suppressions=0:suppressions=${SUPPRESSIONS}`;

export async function eventually(condition, what, patience = 30000) {
  for (const deadline = Date.now() + patience; !(await condition()); await sleep(20)) {
    assert.ok(Date.now() < deadline, `still waiting for ${what}`);
  }
}

export class Server {
  port = 0;
  log = "";
  studies = 0;
  #end = () => this.process.kill();

  /** Pass `scratch()` to start from an empty data folder. */
  constructor(data = dataFolder()) {
    this.data = data;
  }

  get socketFolder() {
    return path.join(this.data, "private/postgresql");
  }

  get postgresPid() {
    const file = path.join(this.socketFolder, "cluster/postmaster.pid");
    return fs.existsSync(file) ? parseInt(fs.readFileSync(file, "utf8")) : null;
  }

  /** Starts on a free port, and on the same one after a stop. */
  async start(args = [], command = [FLINCH, "serve"]) {
    this.process = spawn(command[0], [...command.slice(1), "--listen", `127.0.0.1:${this.port}`, ...args], {
      env: { ...ENVIRONMENT, FLINCH_DATA: this.data, LSAN_OPTIONS },
      stdio: ["ignore", "pipe", "pipe"],
    });
    // A test that fails before it stops its server must neither hang nor leave the server behind.
    for (const handle of [this.process, this.process.stdout, this.process.stderr]) handle.unref();
    process.off("exit", this.#end).on("exit", this.#end);
    this.output = "";
    this.process.stdout.on("data", (text) => (this.output += text));
    this.process.stderr.on("data", (text) => (this.log += text));
    this.closed = once(this.process, "close");

    const listening = /listening on (http:\S+:(\d+))\./;
    await eventually(() => this.output.includes("/admin") || this.process.exitCode !== null, "the server");
    assert.match(this.output, listening, this.log);
    [, this.url, this.port] = listening.exec(this.output);
    return this;
  }

  /** Returns once every process of the server is gone. Kore restarts a crashed worker, so the log must tell. */
  async stop(signal = "SIGTERM") {
    for (const handle of [this.process, this.process.stdout, this.process.stderr]) handle.ref();
    this.process.kill(signal);
    const [status] = await Promise.race([this.closed, sleep(30000, ["no end within 30 s"], { ref: false })]);
    for (const handle of [this.process, this.process.stdout, this.process.stderr]) handle.unref?.();
    assert.ok(!/Sanitizer|runtime error|CRITICAL|WARNING(?!: {2}terminating connection)|ignoring|worker(?! processes than cpu cores)/.test(this.log), this.log.slice(0, 3000));
    if (signal !== "SIGKILL") assert.equal(status, 0, this.log);
  }

  flinch(...args) {
    return flinch([...args, "--data", this.data]);
  }

  /** Imports and opens a study, and returns its name and link. */
  async open(set) {
    const name = `study${++this.studies}`;
    await this.flinch("import", set, "--study", name, "--open");
    return { name, link: `${this.url}/s/${name}`, address: `/admin/studies/${name}` };
  }

  /** Exports a study and returns one of its tables. */
  async exported(study, file = "ratings.csv") {
    const folder = scratch();
    await this.flinch("export", study.name, "--out", folder);
    return parseCsv(fs.readFileSync(path.join(folder, file), "utf8"));
  }

  psql(statement) {
    return run(PSQL, ["-XAtq", "-h", this.socketFolder, "-U", "flinch", "-d", "postgres", "-c", statement]);
  }

  async sql(statement) {
    const { status, stdout, stderr } = await this.psql(statement);
    assert.equal(status, 0, stderr);
    return stdout.trim();
  }

  /** The rows of a query, as objects. */
  async rows(query) {
    return JSON.parse(await this.sql(`SELECT coalesce(json_agg(q), '[]') FROM (${query}) q`));
  }

  /** Each started rater's items, in their order. */
  async lists(study) {
    const rows = await this.rows(`
      SELECT (SELECT json_agg(json_build_object('name', name, 'origin', origin, 'block', block, 'scenario', scenario) ORDER BY n)
              FROM unnest(items) WITH ORDINALITY AS listed (id, n) JOIN item USING (id)) AS list
      FROM rater JOIN study ON study.id = study_id WHERE study.name = '${study.name}' AND items IS NOT NULL ORDER BY number`);
    return rows.map((row) => row.list);
  }

  /** Makes it so many minutes since anyone in the study last did anything. */
  passMinutes(study, minutes) {
    return this.sql(`UPDATE rater SET active_at = active_at - interval '${minutes} minutes'
                     WHERE study_id = (SELECT id FROM study WHERE name = '${study.name}') AND finished_at IS NULL`);
  }
}

/** One server for all the tests of a `describe`. */
export function useServer(args, command) {
  const server = new Server();
  before(() => server.start(args, command));
  after(() => server.stop());
  return server;
}
