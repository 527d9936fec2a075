import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { crowd } from "../../bench/crowd.js";
import { Researcher } from "../support/console.js";
import { useServer } from "../support/server.js";
import { makeSet } from "../support/sets.js";
import { Visitor, request, times } from "../support/visitor.js";
import { sized } from "./length.js";
import { MEASURED_SERVE, megabytes, workerOf } from "./processes.js";

const ROUNDS = sized(8, 200);

describe("a long run", () => {
  const server = useServer([], MEASURED_SERVE);

  test("of ratings, screenshots, refusals and exports leaves memory and descriptors flat", async (t) => {
    const researcher = await Researcher.add(server);
    const set = makeSet({ real: 50, mutant: 50 });
    const [study, small, worker] = [await server.open(set), await server.open(makeSet({ real: 3, mutant: 3 })), workerOf(server)];
    await times(3, async () => (await new Visitor().start(small.link)).rate());
    const samples = [];
    let ratings = 0;

    for (let round = 0; round < ROUNDS; round++) {
      let steps = sized(1000, 10000);
      const { page } = await new Visitor().start(study.link);
      const [timings] = await Promise.all([
        crowd(server.port, study.name, 32, () => steps-- > 0),
        times(20, async () => assert.equal((await request(`${page.address}/1/next`)).status, 200)),
        times(20, async () => assert.equal((await request(study.link, { method: "POST", body: Buffer.alloc(3e5) })).status, 413)),
        times(2, async () => assert.equal((await researcher.api(`/studies/${small.name}/export.zip`)).status, 200)),
        researcher.get(`${small.address}/watch`),
      ]);
      ratings += timings.ratings.length;
      await server.passMinutes(study, 31); // or the pending trials of those cut off would pile up, and each start reads them all
      samples.push({ memory: megabytes(worker, "RssAnon"), descriptors: fs.readdirSync(`/proc/${worker}/fd`).length });
    }

    // The first half warms up. A leak raises even the lowest sample.
    const lowest = (quarter, what) => Math.min(...samples.slice((quarter * ROUNDS) / 4, ((quarter + 1) * ROUNDS) / 4).map((sample) => sample[what]));
    const course = [0, 1, 2, 3].map((quarter) => lowest(quarter, "memory").toFixed(1)).join(", ");
    t.diagnostic(`${ratings} ratings; the worker's memory in each quarter: ${course} MB`);
    assert.ok(lowest(3, "memory") - lowest(2, "memory") < sized(8, 1), course);
    assert.ok(lowest(3, "descriptors") - lowest(2, "descriptors") < 40);
    assert.equal(Number(await server.sql(`SELECT ratings FROM study_overview WHERE name = '${study.name}'`)), ratings);
  });
});
