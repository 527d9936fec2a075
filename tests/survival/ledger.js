// Participants who rate without a pause, send again until they are answered, and note what was acknowledged.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../support/server.js";
import { makeSet } from "../support/sets.js";
import { Visitor, times } from "../support/visitor.js";
import { sized } from "./length.js";

export class Ledger {
  /** For each person, their answers as [position, rating, serial]. The serial travels as the response time. */
  people = [];
  acknowledged = 0;
  retries = 0;
  /** Milliseconds between one answer and the next. */
  pause = 0;
  #serial = 0;
  #isOpen = true;

  /** Opens a study on `server`, and rates it at `url`. */
  static async open(server, url = server.url) {
    const ledger = new Ledger();
    ledger.server = server;
    ledger.study = await server.open(makeSet({ real: 20, mutant: 20 }, { settings: { trials: 30 } }));
    ledger.link = `${url}/s/${ledger.study.name}`;
    ledger.work = times(sized(4, 16), () => ledger.#participate()).catch((error) => (ledger.failure = error));
    await ledger.progress();
    return ledger;
  }

  /** Does `action` to the visitor until it gives a page. Only a lost connection or a 5xx may come in between. */
  async #insist(visitor, action) {
    const before = visitor.page;
    for (const deadline = Date.now() + 180000; ; await sleep(30, null, { ref: false })) {
      const page = await action(before).catch((error) => assert.match(error.code, /^(ECONN|EPIPE)/, error));
      visitor.seen = [];
      if (page?.status === 200) return;
      assert.ok(!page || (page.status >= 500 && page.text.includes("Please try again")), page?.text);
      assert.ok(Date.now() < deadline, "service did not resume");
      this.retries++;
    }
  }

  async #participate() {
    while (this.#isOpen) {
      const [visitor, person] = [new Visitor(), { code: null, answers: [] }];
      this.people.push(person);
      await this.#insist(visitor, () => visitor.send(this.link));
      await this.#insist(visitor, (consent) => visitor.submit({}, consent));
      await this.#insist(visitor, (instructions) => visitor.submit({}, instructions));
      while (this.#isOpen && !person.code) {
        const [position, serial] = [person.answers.length + 1, ++this.#serial];
        assert.equal(visitor.position, position, visitor.page.text);
        await this.#insist(visitor, (trial) => visitor.submit({ rating: serial % 5, response_ms: serial }, trial));
        assert.ok(visitor.code || visitor.position === position + 1, `trial ${position} led to ${visitor.position}`);
        person.answers.push([position, serial % 5, serial]);
        person.code = visitor.code ?? null;
        this.acknowledged++;
        if (this.pause > 0) await sleep(this.pause);
      }
    }
  }

  /** Waits until more ratings are acknowledged than can have been on their way. */
  async progress() {
    const goal = this.acknowledged + 40;
    await eventually(() => (assert.ifError(this.failure), this.acknowledged >= goal), "ratings", 90000);
  }

  /** Waits until someone has had to send again. */
  async trouble() {
    const before = this.retries;
    await eventually(() => (assert.ifError(this.failure), this.retries > before), "a failed request");
  }

  /** Runs `action` under this load. Then what is stored must be what was acknowledged, person by person. */
  async through(t, action) {
    try {
      await action(this);
      await this.progress();
    } finally {
      this.#isOpen = false;
    }
    await this.work;
    assert.ifError(this.failure);

    const stored = await this.server.rows(`
      SELECT code, answered, json_agg(json_build_array(position, rating, response_ms) ORDER BY position) AS answers
      FROM answer JOIN rater ON rater.id = rater_id JOIN study ON study.id = study_id
      WHERE name = '${this.study.name}' GROUP BY rater.id ORDER BY min(response_ms)`);
    const noted = this.people.filter(({ answers }) => answers.length > 0).sort((a, b) => a.answers[0][2] - b.answers[0][2]);
    assert.deepEqual(stored, noted.map((person) => ({ ...person, answered: person.answers.length })));
    assert.deepEqual(await this.server.rows(`SELECT started::int, ratings::int FROM study_overview WHERE name = '${this.study.name}'`), [
      { started: this.people.length, ratings: this.acknowledged },
    ]);
    t.diagnostic(`${this.acknowledged} ratings acknowledged and stored; ${this.retries} requests sent again`);
  }
}

export async function underLoad(t, server, action) {
  await (await Ledger.open(server)).through(t, action);
}
