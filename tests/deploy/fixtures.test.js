// What users stored with any earlier schema opens whole. make-fixture.js adds today's.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/command.js";
import { Researcher } from "../support/console.js";
import { Server } from "../support/server.js";
import { Visitor } from "../support/visitor.js";
import { tables } from "./holdings.js";

const FOLDER = path.join(ROOT, "tests/deploy/fixtures");
const fixtures = fs.readdirSync(FOLDER).filter((name) => name.endsWith(".flinch"));

/** Later versions may add rows and columns. One that moves a value must say here where it went. */
function assertKept(then, now, what) {
  for (const row of then) {
    const isSame = (other) => Object.keys(row).every((column) => JSON.stringify(other[column]) === JSON.stringify(row[column]));
    assert.ok(now?.some(isSame), `${what} has lost ${JSON.stringify(row)}`);
  }
}

test("there is a fixture, and the migrations are numbered without a gap", () => {
  assert.notEqual(fixtures.length, 0);
  const names = fs.readdirSync(path.join(ROOT, "migrations")).sort();
  assert.deepEqual(names.map((name) => parseInt(name, 10)), names.map((_, i) => i + 1));
});

for (const fixture of fixtures) {
  test(`${fixture} opens whole`, async () => {
    const then = JSON.parse(fs.readFileSync(path.join(FOLDER, fixture.replace(".flinch", ".json")), "utf8"));
    const server = new Server();
    await server.flinch("restore", path.join(FOLDER, fixture));
    await server.start(["--base-url", then.rows.site[0].base_url]);

    const now = await tables(server);
    for (const [name, rows] of Object.entries(then.rows)) assertKept(rows, now[name], name);
    const ratings = await server.exported({ name: then.study });
    assert.equal(ratings.length, then.ratings.length);
    assertKept(then.ratings.map(({ rater, item, rating }) => ({ rater, item, rating })), ratings, "ratings.csv");

    const rater = new Visitor();
    await rater.send(server.url + then.rater.address);
    assert.deepEqual([rater.position, rater.scenario], [then.rater.position, then.rater.scenario]);
    assert.ok((await rater.rate()).code);
    assert.ok((await (await new Visitor().start(`${server.url}/s/${then.study}`)).rate()).code);

    const owner = new Researcher(server);
    await owner.get("/admin/sign-in");
    await owner.post("/admin/sign-in", then.owner);
    assert.match((await owner.get(`/admin/studies/${then.study}/raters`)).text, /r0001/);
    await server.stop();
  });
}
