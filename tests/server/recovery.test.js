import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { eventually, useServer } from "../support/server.js";
import { makeSet } from "../support/sets.js";
import { Visitor, request, times } from "../support/visitor.js";

describe("recovery", () => {
  const server = useServer();
  const open = () => server.open(makeSet({ real: 6 }));

  for (const signal of ["SIGINT", "SIGKILL"]) {
    test(`after ${signal} everything stops, and a restart resumes the same trial`, async () => {
      const study = await open();
      const visitor = await (await new Visitor().start(study.link)).rate(3);
      const [page, before] = [visitor.page, await server.exported(study)];

      await server.stop(signal);
      assert.equal(server.postgresPid, null);
      await assert.rejects(request(study.link));
      await server.start();

      assert.equal((await visitor.send(page.address)).text, page.text);
      assert.deepEqual(await server.exported(study), before);
      assert.ok((await visitor.rate()).code);
    });
  }

  test("PostgreSQL is started again, and nobody has to restart the server", async () => {
    const study = await open();
    const visitor = await (await new Visitor().start(study.link)).rate(2);
    const stopped = server.postgresPid;
    process.kill(stopped, "SIGQUIT");
    await eventually(
      async () => ![null, stopped].includes(server.postgresPid) && (await request(`${server.url}/healthz`)).status === 200,
      "PostgreSQL",
    );
    await visitor.rate();
    assert.equal((await server.exported(study)).length, 6);
  });

  test("a failed write shows no next trial and no code, and the page can send the answer again", async () => {
    const study = await open();
    const visitor = await (await new Visitor().start(study.link)).rate(5);
    await server.sql("ALTER TABLE answer ADD CONSTRAINT broken CHECK (false) NOT VALID");
    const reply = await visitor.submit({ rating: 3 });
    await server.sql("ALTER TABLE answer DROP CONSTRAINT broken");

    assert.equal(reply.status, 500);
    assert.doesNotMatch(reply.text, /completion-code|PostgreSQL|broken/);
    assert.equal(await server.sql("SELECT code FROM rater ORDER BY id DESC LIMIT 1"), "");
    await visitor.submit();
    assert.ok(visitor.code);
    assert.equal((await server.exported(study)).at(-1).rating, "3");
  });

  test("one bad answer does not fail those that share its commit", async () => {
    const study = await open();
    const visitors = await times(30, () => new Visitor().start(study.link));
    await server.sql("ALTER TABLE answer ADD CONSTRAINT broken CHECK (rating <> 4) NOT VALID");
    const replies = await times(30, (i) => visitors[i].submit({ rating: i % 5 }));
    await server.sql("ALTER TABLE answer DROP CONSTRAINT broken");
    replies.forEach((reply, i) => assert.equal(reply.status, i % 5 === 4 ? 500 : 200));
    assert.equal((await server.exported(study)).length, 24);
  });
});
