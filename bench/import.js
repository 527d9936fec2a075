// Upload beside unzip and ratings while the server imports and exports.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { FLINCH, run, scratch } from "../tests/support/command.js";
import { Researcher } from "../tests/support/console.js";
import { Server } from "../tests/support/server.js";
import { PROTOCOL, makeSet } from "../tests/support/sets.js";
import { crowd } from "./crowd.js";
import { percentile, show, timed } from "./figures.js";
import { largeSet } from "./large_set.js";
import { serverMegabytes } from "./processes.js";

const MEGABYTES = Number(process.env.BENCH_MEGABYTES ?? 500);

const server = await new Server().start();
const researcher = await Researcher.add(server);
const token = await researcher.token();

/**
 * @param {string} program
 * @param {string[]} args
 */
async function succeed(program, args) {
  const { status, stdout, stderr } = await run(program, args);
  assert.equal(status, 0, stdout + stderr);
  return stderr;
}

/**
 * @param {string} address
 * @param {string[]} args
 */
const curl = (address, ...args) =>
  succeed("curl", ["-sS", "--fail-with-body", "-H", `Authorization: Bearer ${token}`, ...args, `${server.url}/api/v1/studies/${address}`]);

/** @param {string} set */
const upload = async (set) => curl(`${(await researcher.draft()).name}/set`, "-T", set);

/** @param {string} set */
async function measureImport(set) {
  const unpacked = scratch();
  const unzip = await timed(() => succeed("unzip", ["-q", set, "-d", unpacked]));
  fs.rmSync(unpacked, { recursive: true });
  show("unzip", `${unzip.toFixed(1)} s`);

  let megabytes = 0;
  const sampler = setInterval(() => (megabytes = Math.max(megabytes, serverMegabytes(server.process.pid))), 50);
  const uploaded = await timed(() => upload(set));
  clearInterval(sampler);
  show("upload and import", `${uploaded.toFixed(1)} s, ${(uploaded / unzip).toFixed(1)} x unzip`, "at most 5 x", uploaded <= 5 * unzip);
  show("the server's peak memory", `${megabytes.toFixed(0)} MB`, "under 150", megabytes < 150);

  const report = path.join(scratch(), "time");
  const imported = await timed(() => succeed("time", ["-f%M", "-o", report, FLINCH, "import", set, "--study=large", "--data", server.data]));
  const peak = Number(fs.readFileSync(report, "utf8")) / 1024;
  show("flinch import", `${imported.toFixed(1)} s, ${(imported / unzip).toFixed(1)} x unzip`, "at most 5 x", imported <= 5 * unzip);
  show("its peak memory", `${peak.toFixed(0)} MB`, "under 150", peak < 150);
}

/** A study of the protocol's size: 900 items and about 18,000 ratings. */
async function filledStudy() {
  const study = await server.open(makeSet(PROTOCOL));
  let steps = 0;
  await crowd(server.port, study.name, 64, () => steps++ < 18800);
  return study;
}

/**
 * @param {string} what
 * @param {() => Promise<unknown>} work
 */
async function measureRatingsDuring(what, work) {
  const study = await server.open(makeSet(PROTOCOL));
  await server.sql("CHECKPOINT"); // so that what came before is not being written out meanwhile
  await run("sync");
  const deadline = Date.now() + 120000;
  let isWorking = true;
  const rating = crowd(server.port, study.name, 64, () => isWorking && Date.now() < deadline);
  const seconds = await timed(work);
  isWorking = false;
  const { ratings, starts } = await rating;
  const p99 = percentile(ratings, 0.99);
  show(`a rating's p99 during ${what} (${seconds.toFixed(1)} s)`, `${p99.toFixed(1)} ms`, "under 50", p99 < 50);
  show("  the slowest rating, and a start's p99", `${percentile(ratings, 1).toFixed(0)}, ${percentile(starts, 0.99).toFixed(0)} ms`);
}

console.log(`900 pairs in a zip of ${MEGABYTES} MB`);
const set = await largeSet(MEGABYTES);
await measureImport(set);

console.log("64 participants with no think time");
await measureRatingsDuring("an import", () => upload(set));
const others = [await filledStudy(), await filledStudy(), await filledStudy()];
await measureRatingsDuring("three exports", async () => {
  for (const other of others) await curl(`${other.name}/export.zip`, "-o", path.join(scratch(), "export.zip"));
});
await server.stop();
