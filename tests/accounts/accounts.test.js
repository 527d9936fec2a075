import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { flinchRefuses } from "../support/command.js";
import { PASSWORD, Researcher } from "../support/console.js";
import { useServer } from "../support/server.js";
import { makeSet } from "../support/sets.js";
import { request, times } from "../support/visitor.js";

describe("accounts", () => {
  const server = useServer();
  const firstLink = () => /http:\S+\/admin\/join\/\w+/.exec(server.output)?.[0];
  const isSignedIn = async (researcher) => /Your studies/.test((await researcher.get("/admin")).text);
  const idOf = (researcher) => server.sql(`SELECT id FROM account WHERE email = '${researcher.email}'`);
  let first, adopted, spareLink;

  async function signIn(email, password, fields = {}) {
    const browser = new Researcher(server);
    await browser.get("/admin");
    await browser.post("/admin/sign-in", { email, password, ...fields });
    return browser;
  }

  before(async () => {
    adopted = await server.open(makeSet({ real: 2 }));
    spareLink = firstLink();
    await server.stop();
    await server.start();
    first = await new Researcher(server).join(firstLink());
  });

  test("the first start's link makes one account, which owns the studies so far", async () => {
    assert.match(first.page.text, new RegExp(`>${adopted.name}</a>.*owner`));
    for (const link of [firstLink(), spareLink]) assert.equal((await request(link)).status, 404);
    await server.stop();
    await server.start();
    assert.equal(firstLink(), undefined);
    assert.ok(await isSignedIn(first), "a session outlives the server");
  });

  test("passwords are Argon2id, and no secret is stored as it is", async () => {
    const token = await first.token();
    const stored = await server.sql("TABLE account; TABLE credential; TABLE invitation; TABLE sign_in_attempt");
    assert.match(stored, /\$argon2id\$/);
    for (const secret of [PASSWORD, token.split("_")[1], first.jar.get("flinch_session").split("_")[1]]) assert.ok(!stored.includes(secret));
  });

  test("a short password or a taken address is refused, and the link still works", async () => {
    const { text } = await first.post(`${adopted.address}/people/invite`, { role: "viewer" });
    const link = /id="new-link">(.*?)</.exec(text)[1];
    const guest = new Researcher(server);
    await guest.send(link);
    const attempt = (email, password) => guest.post(new URL(link).pathname, { email, password });
    assert.match((await attempt("<b>@example.org", "short")).text, /10 to 1000 characters.*value="&lt;b&gt;@example.org"/s);
    assert.match((await attempt(first.email.toUpperCase(), PASSWORD)).text, /has an account already/);
    assert.equal((await attempt("no address", PASSWORD)).status, 422);
    await guest.join(link);
    assert.equal((await request(link)).status, 404);
  });

  test("sign-in leads on within the console only, and sign-out ends the session", async () => {
    for (const [next, wanted] of [["/admin/account", "/admin/account"], ["//example.org", "/admin"], ["/admin/../x", "/admin"]]) {
      const browser = await signIn(` ${first.email.toUpperCase()}`, PASSWORD, { next });
      assert.equal(browser.page.address, server.url + wanted);

      const session = browser.jar.get("flinch_session");
      await browser.post("/admin/sign-out");
      browser.jar.set("flinch_session", session);
      assert.equal(await isSignedIn(browser), false);
    }
  });

  test("sign-in is rate-limited, alike for addresses with and without an account", async () => {
    const victim = await Researcher.add(server);
    for (const email of [victim.email, "nobody@example.org"]) {
      const tries = await times(8, () => signIn(email, "a wrong guess"));
      assert.deepEqual(tries.map(({ page }) => page.status).sort(), [422, 422, 422, 422, 422, 429, 429, 429]);
    }
    assert.equal((await signIn(victim.email, PASSWORD)).page.status, 429);
    await server.sql("UPDATE sign_in_attempt SET last_at = last_at - interval '61 seconds'");
    assert.ok(await isSignedIn(await signIn(victim.email, PASSWORD)));
  });

  test("sessions and API tokens can be revoked, by their holder only, and they expire", async () => {
    const researcher = await Researcher.add(server);
    const elsewhere = await signIn(researcher.email, PASSWORD);
    assert.equal((await researcher.api("/studies")).status, 200);
    const ids = [...(await researcher.get("/admin/account")).text.matchAll(/name="id" value="(\d+)"/g)].map((match) => match[1]);
    assert.equal(ids.length, 2);

    for (const id of ids) await first.post("/admin/account/revoke", { id });
    assert.ok(await isSignedIn(elsewhere));
    for (const id of ids) await researcher.post("/admin/account/revoke", { id });
    assert.equal(await isSignedIn(elsewhere), false);
    assert.equal((await researcher.api("/studies")).status, 401);

    await server.sql(`UPDATE credential SET expires_at = now() WHERE account_id = ${await idOf(researcher)}`);
    assert.equal(await isSignedIn(researcher), false);
  });

  test("a new password, changed or reset, ends the other sessions", async () => {
    const researcher = await Researcher.add(server);
    const elsewhere = await signIn(researcher.email, PASSWORD);
    const change = (current) => researcher.post("/admin/account/password", { current, password: "eight loud geese" });
    assert.match((await change("a wrong guess")).text, /current password is wrong/);
    assert.match((await change(PASSWORD)).text, /Your password is changed/);
    assert.deepEqual([await isSignedIn(researcher), await isSignedIn(elsewhere)], [true, false]);

    assert.equal((await researcher.api("/studies")).status, 200);
    await times(5, () => signIn(researcher.email, "a wrong guess"));
    await new Researcher(server).join(await server.flinch("user", "reset", researcher.email));
    assert.equal((await researcher.api("/studies")).status, 401);
    assert.equal(await isSignedIn(researcher), false);
    assert.ok(await isSignedIn(await signIn(researcher.email, PASSWORD)));
    assert.match(await server.flinch("user", "list"), new RegExp(`^${researcher.email}\t0 studies$`, "m"));
    assert.match(await flinchRefuses(["user", "reset", "nobody@example.org", "--data", server.data]), /No account/);
  });

  test("a colleague sees the one study, and the log says who did what", async () => {
    const [shared, other] = [await server.open(makeSet({ real: 2 })), await server.open(makeSet({ real: 2 }))];
    const colleague = await Researcher.add(server);
    const { text } = await first.post(`${shared.address}/people/invite`, { role: "viewer" });
    await colleague.join(/id="new-link">(.*?)</.exec(text)[1]);

    assert.deepEqual((await colleague.api("/studies")).json.map(({ name, role }) => [name, role]), [[shared.name, "viewer"]]);
    assert.equal((await colleague.get(`${other.address}/log`)).status, 404);
    assert.match(
      (await colleague.get(`${shared.address}/log`)).text,
      new RegExp(`${colleague.email}</td><td>joined as viewer.*${first.email}</td><td>made an invitation.*the command line</td><td>made the study`, "s"),
    );
  });

  test("an invitation is withdrawn through its own study, and through no other", async () => {
    const study = await server.open(makeSet({ real: 2 }));
    const { text } = await first.post(`${study.address}/people/invite`, { role: "viewer" });
    const link = /id="new-link">(.*?)</.exec(text)[1];
    const id = /name="id" value="(\d+)">Withdraw/.exec(text)[1];

    await first.post(`${(await first.draft()).address}/people/uninvite`, { id });
    assert.equal((await request(link)).status, 200);
    await first.post(`${study.address}/people/uninvite`, { id });
    assert.equal((await request(link)).status, 404);
  });

  test("a study keeps an owner, and a former owner's links stop working", async () => {
    const study = await server.open(makeSet({ real: 2 }));
    const change = async (member, fields) => first.post(`${study.address}/people/member`, { id: await idOf(member), ...fields });
    assert.equal((await change(first, { role: "viewer" })).status, 409);
    assert.equal((await change(first, { remove: 1 })).status, 409);

    for (const fields of [{ role: "viewer" }, { remove: 1 }]) {
      const colleague = await first.invite(study, "owner");
      const { text } = await colleague.post(`${study.address}/people/invite`, { role: "owner" });
      assert.equal((await change(colleague, fields)).status, 200);
      assert.equal((await request(/id="new-link">(.*?)</.exec(text)[1])).status, 404);
      assert.equal((await colleague.post(`${study.address}/people/invite`, { role: "owner" })).status, fields.remove ? 404 : 403);
    }
  });
});
