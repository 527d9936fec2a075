// Ratings per second from 64 participants, in turns with pgbench on the same PostgreSQL.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { run, scratch } from "../tests/support/command.js";
import { Server } from "../tests/support/server.js";
import { PROTOCOL, makeSet } from "../tests/support/sets.js";
import { Visitor, request } from "../tests/support/visitor.js";
import { crowd } from "./crowd.js";
import { percentile, show } from "./figures.js";
import { serverMegabytes } from "./processes.js";

const PEOPLE = 64;
const SECONDS = Number(process.env.BENCH_SECONDS ?? 8);
const ROUNDS = 3;

/** @param {Server} server */
async function pgbench(server) {
  const script = path.join(scratch(), "insert.sql");
  fs.writeFileSync(script, "INSERT INTO yardstick (rater, item, rating, ms) VALUES (:client_id, 1, 2, 9000);\n");
  const { status, stdout, stderr } = await run("pgbench", [
    "--no-vacuum", "--protocol=prepared", `--client=${PEOPLE}`, "--jobs=2", `--time=${SECONDS}`, `--file=${script}`,
    `--host=${server.socketFolder}`, "--username=flinch", "postgres",
  ]);
  assert.equal(status, 0, stderr);
  return Number(/^tps = ([\d.]+)/m.exec(stdout)?.[1]);
}

/**
 * Runs the crowd on a new study, and checks that every acknowledged rating is stored.
 * @param {Server} server
 * @param {number} scale times the protocol's 900 items
 */
async function rate(server, scale) {
  const study = await server.open(makeSet(Object.fromEntries(Object.entries(PROTOCOL).map(([origin, count]) => [origin, count * scale]))));
  const end = Date.now() + SECONDS * 1000;
  const timings = await crowd(server.port, study.name, PEOPLE, () => Date.now() < end);
  const stored = await server.sql(`SELECT count(*) FROM answer JOIN rater ON rater.id = rater_id
                                   JOIN study ON study.id = study_id WHERE name = '${study.name}'`);
  assert.equal(Number(stored), timings.ratings.length, "stored must equal acknowledged");
  return { study, rate: timings.ratings.length / timings.seconds, ...timings };
}

/** @param {string} link */
async function trialPageBytes(link) {
  const { page } = await new Visitor().start(link);
  const headers = { "accept-encoding": "gzip" };
  const assets = await Promise.all([...page.text.matchAll(/\/static\/[^"]+/g)].map(([address]) => request(new URL(address, link).href, { headers })));
  return [page, ...assets].reduce((sum, response) => sum + response.bytes.length, 0);
}

const server = await new Server().start();
assert.equal(await server.sql("SHOW fsync; SHOW synchronous_commit"), "on\non");
await server.sql("CREATE TABLE yardstick (id serial PRIMARY KEY, rater int, item int, rating int, ms int)");

console.log(`${PEOPLE} participants on 900 items, fsync on; the median of ${ROUNDS} rounds of ${SECONDS} s, the first on a new database`);
const rounds = [];
for (let round = 0; round < ROUNDS; round++) {
  const result = await rate(server, 1);
  const yardstick = await pgbench(server);
  rounds.push({ ...result, yardstick, ratio: result.rate / yardstick });
}
const median = rounds.sort((a, b) => a.ratio - b.ratio)[Math.floor(ROUNDS / 2)];
const [p99, megabytes, bytes] = [percentile(median.ratings, 0.99), serverMegabytes(server.process.pid), await trialPageBytes(median.study.link)];

show("ratings a second (stored equals acknowledged)", median.rate.toFixed(0));
show("pgbench's INSERTs a second", median.yardstick.toFixed(0));
show(`ratio (rounds: ${rounds.map(({ ratio }) => ratio.toFixed(2)).join(", ")})`, median.ratio.toFixed(2), "at least 0.5", median.ratio >= 0.5);
show("a rating, median and p99", `${percentile(median.ratings, 0.5).toFixed(1)}, ${p99.toFixed(1)} ms`, "p99 under 25", p99 < 25);
show("a start, median and p99", `${percentile(median.starts, 0.5).toFixed(1)}, ${percentile(median.starts, 0.99).toFixed(1)} ms`);
show("the server's memory, without PostgreSQL", `${megabytes.toFixed(0)} MB`, "under 50", megabytes < 50);
show("a trial page with style and scripts, as sent", `${(bytes / 1000).toFixed(1)} KB`, "under 20", bytes < 20000);

const large = await rate(server, 10);
console.log("The same on 9,000 items");
show("ratings a second", large.rate.toFixed(0));
show("p99 of a rating and of a start", `${percentile(large.ratings, 0.99).toFixed(1)}, ${percentile(large.starts, 0.99).toFixed(1)} ms`);
await server.stop();
