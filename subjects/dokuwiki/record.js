// Records the sessions in Chromium: node subjects/dokuwiki/record.js PREPARED_SUBJECT
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const PASSWORD = "runner-beans";

/**
 * @param {Page} page
 * @param {string} selector
 */
async function press(page, selector) {
  await Promise.all([page.waitForEvent("load"), page.locator(`${selector} >> visible=true`).first().click()]);
}

/**
 * @param {Page} page
 * @param {string} user
 */
async function logIn(page, user, password = PASSWORD) {
  await page.fill("[name=u]", user);
  await page.fill("[name=p]", password);
  await press(page, "#dw__login button");
}

/** @type {Record<string, [string, (page: Page) => Promise<void>]>} Where each starts, and what its user does. */
const SESSIONS = {
  "01-read": ["id=start", async (page) => {
    await press(page, "text=Rules of the site");
    await press(page, "text=rota");
    await press(page, "a:text-is('Sowing')");
    await press(page, "a:text-is('Front page')");
    await press(page, "text=Compost bays");
  }],
  "02-search": ["id=garden:sowing", async (page) => {
    await page.fill("#qsearch__in", "water");
    await press(page, "#dw__search button");
    await press(page, ".search_results a");
  }],
  "03-history": ["id=garden:rules", async (page) => {
    await press(page, "li.revs a");
    await press(page, "a.diff_link");
    await press(page, "li.backlink a");
  }],
  "04-sitemap": ["id=garden:watering", async (page) => {
    await press(page, "li.index a");
    await press(page, "li.recent a");
    await press(page, "li.media a");
  }],
  "05-log-in": ["id=garden:sowing", async (page) => {
    await press(page, "li.login a");
    await logIn(page, "member", "broad-beans");
    await logIn(page, "member");
    await press(page, "li.logout a");
  }],
  "06-edit": ["id=garden:watering&do=login", async (page) => {
    await logIn(page, "member");
    await press(page, "li.edit a");
    await page.fill("#wiki__text", `${await page.inputValue("#wiki__text")}\nPlot 5 waters on **Sundays**.\n`);
    await page.fill("#edit__summary", "Sundays");
    await press(page, "#edbtn__preview");
    await press(page, "#edbtn__save");
  }],
  "07-create": ["id=garden:compost&do=login", async (page) => {
    await logIn(page, "member");
    await press(page, "li.create a");
    await page.fill("#wiki__text", "====== Compost bays ======\n\n  * Left: fresh\n  * Right: ready to use\n");
    await press(page, "#edbtn__save");
    await press(page, "li.recent a");
  }],
  "08-profile": ["id=start&do=login", async (page) => {
    await logIn(page, "member");
    await press(page, "li.profile a");
    await page.fill("[name=fullname]", "Holder of Plot 5");
    await page.fill("#dw__register [name=oldpass]", PASSWORD);
    await press(page, "#dw__register button[type=submit]");
  }],
  "09-register": ["id=start", async (page) => {
    await press(page, "li.register a");
    await page.fill("[name=login]", "newcomer");
    await page.fill("[name=pass]", PASSWORD);
    await page.fill("[name=passchk]", PASSWORD);
    await page.fill("[name=fullname]", "New Plot Holder");
    await page.fill("[name=email]", "newcomer@garden.example");
    await press(page, "#dw__register button[type=submit]");
  }],
  "10-administer": ["id=start&do=login", async (page) => {
    await logIn(page, "admin");
    await press(page, "li.admin a");
    await press(page, "text=User Manager");
    await press(page, "#user__manager a:text-is('member')");
  }],
};

/**
 * Keeps the requests for pages, and drops what only says which browser and machine made them.
 * @param {string} file
 */
function trim(file) {
  const { log } = JSON.parse(fs.readFileSync(file, "utf8"));
  const entries = [];
  for (const { request, response } of log.entries) {
    if (!request.headers.some((/** @type {{value: string}} */ header) => header.value.startsWith("text/html"))) continue;
    const postData = request.postData && { mimeType: request.postData.mimeType, text: request.postData.text };
    const url = request.url.replace(/^http:\/\/[^/]+/, "http://localhost");
    entries.push({ request: { method: request.method, url, postData }, response: { status: response.status } });
  }
  const har = { log: { version: "1.2", creator: log.creator, entries } };
  fs.writeFileSync(file, `${JSON.stringify(har, null, 1)}\n`);
}

/** @returns {Promise<number>} */
function freePort() {
  return new Promise((resolve) => {
    const probe = net.createServer().listen(0, "127.0.0.1", () => {
      const { port } = /** @type {net.AddressInfo} */ (probe.address());
      probe.close(() => resolve(port));
    });
  });
}

const subject = path.resolve(process.argv[2]);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "flinch-record-"));
const port = await freePort();
fs.cpSync(path.join(subject, "site"), scratch, { recursive: true, preserveTimestamps: true });
const env = { ...process.env, PORT: `${port}`, SUBJECT: subject, SCRATCH: scratch, COVERAGE: "" };
const wiki = spawn(path.join(subject, "start"), { cwd: scratch, env, stdio: "ignore" });
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: [`--host-resolver-rules=MAP localhost 127.0.0.1:${port}, MAP * ~NOTFOUND`],
});
try {
  for (const [name, [query, act]] of Object.entries(SESSIONS)) {
    const file = fileURLToPath(new URL(`sessions/${name}.har`, import.meta.url));
    const context = await browser.newContext({ recordHar: { path: file } });
    const page = await context.newPage();
    await page.goto(`http://localhost/doku.php?${query}`);
    await act(page);
    await context.close();
    trim(file);
  }
} finally {
  await browser.close();
  wiki.kill();
  fs.rmSync(scratch, { recursive: true, force: true });
}
