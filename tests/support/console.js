// A researcher in the console, over plain HTTP or in a browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { run, scratch } from "./command.js";
import { Visitor, request } from "./visitor.js";

export const PASSWORD = "seven quiet herons";

/** Zips a folder, and returns the zip's path. */
export async function zip(folder) {
  const file = path.join(scratch(), "set.zip");
  await run("zip", ["-qr", file, "."], { cwd: folder });
  return file;
}

export class Researcher extends Visitor {
  static count = 0;

  constructor(server) {
    super({ cookies: true });
    this.server = server;
    this.email = `researcher${++Researcher.count}@example.org`;
  }

  /** A new account, signed in. A server's first account owns the studies that server.open() imports. */
  static async add(server) {
    const researcher = new Researcher(server);
    await researcher.join(await server.flinch("user", "add", researcher.email));
    return researcher;
  }

  async join(link) {
    const address = new URL(link).pathname;
    await this.get(address);
    await this.post(address, { email: this.email, password: PASSWORD });
    assert.equal(this.seen.at(-2).status, 303, this.page.text);
    await this.get("/admin");
    return this;
  }

  /** A new account that is a member of one of this researcher's studies. */
  async invite(study, role) {
    const { text } = await this.post(`/admin/studies/${study.name}/people/invite`, { role });
    return new Researcher(this.server).join(/id="new-link">(.*?)</.exec(text)[1]);
  }

  async send(address, options) {
    const page = await super.send(address, options);
    this.csrf = /name="csrf" value="(\w+)"/.exec(page.text)?.[1] ?? this.csrf;
    return page;
  }

  /** These two take a path, and follow redirects. */
  get(address) {
    return this.send(this.server.url + address);
  }

  post(address, fields = {}) {
    const body = new URLSearchParams({ csrf: this.csrf, ...fields }).toString();
    return this.send(this.server.url + address, { method: "POST", body });
  }

  /** Uploads a set's folder as a zip. */
  async upload(study, folder) {
    const options = { method: "PUT", body: fs.readFileSync(await zip(folder)), headers: { "x-csrf-token": this.csrf } };
    const reply = await this.send(`${this.server.url}/admin/studies/${study.name}/set`, options);
    return { ...reply, json: JSON.parse(reply.text) };
  }

  /** A new draft, with the set in it if one is given. */
  async draft(folder) {
    const name = `draft${++this.server.studies}`;
    await this.post("/admin/studies", { name });
    if (folder) assert.equal((await this.upload({ name }, folder)).status, 200, this.page.text);
    return { name, link: `${this.server.url}/s/${name}`, address: `/admin/studies/${name}` };
  }

  async token() {
    this.apiToken ??= /id="new-token">(.*?)</.exec((await this.post("/admin/account/tokens", { label: "tests" })).text)[1];
    return this.apiToken;
  }

  /** Calls /api/v1 with this researcher's token. */
  async api(address, { method = "GET", body } = {}) {
    const headers = { authorization: `Bearer ${await this.token()}` };
    const reply = await request(`${this.server.url}/api/v1${address}`, { method, headers, body });
    return { ...reply, json: reply.headers["content-type"] === "application/json" ? JSON.parse(reply.text) : undefined };
  }

  /** Signs a Playwright page in with this researcher's session. */
  async signIn(page) {
    const cookie = { name: "flinch_session", value: this.jar.get("flinch_session"), domain: "127.0.0.1", path: "/admin" };
    await page.context().addCookies([cookie]);
    return page;
  }
}
