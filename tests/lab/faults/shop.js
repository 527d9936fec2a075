// Makes subjects of the small PHP shop.
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { ROOT, flinch, scratch } from "../../support/command.js";
import { parseCsv } from "../../support/sets.js";

export const SHOP = fs.readFileSync(path.join(ROOT, "tests/lab/faults/shop/index.php"), "utf8");

export const get = (url, status = 200, more = {}) => ({ request: { method: "GET", url }, response: { status }, ...more });
export const post = (url, text, status = 200) => ({
  request: { method: "POST", url, postData: { mimeType: "application/x-www-form-urlencoded", text } },
  response: { status },
});
export const har = (...entries) => JSON.stringify({ log: { version: "1.2", entries } });

const SITE = "https://shop.example";
export const BUY = har(get(`${SITE}/`), post(`${SITE}/?page=order`, "token=recorded&count=3", 302), get(`${SITE}/?page=thanks`));
export const BROWSE = har(get(`${SITE}/`), get(`${SITE}/?page=about`));

/** A patch of the shop that puts `to` in place of `from`. */
export function patch(from, to) {
  const lines = SHOP.split("\n");
  const at = lines.findIndex((line) => line.includes(from));
  return `--- a/index.php\n+++ b/index.php\n@@ -${at + 1} +${at + 1} @@\n-${lines[at]}\n+${lines[at].replace(from, () => to)}\n`;
}

export function makeSubject(files, settings = {}) {
  const folder = scratch();
  const start = 'exec php -S "127.0.0.1:$PORT" -d "session.save_path=$SCRATCH" -d opcache.enable=0';
  const subject = { name: "Shop", source: "site", start, state: "data", sessions: "sessions", ...settings };
  const all = { "site/index.php": SHOP, "site/data/orders": "0", "subject.json": JSON.stringify(subject), ...files };
  for (const [name, content] of Object.entries(all)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** Runs a command of the lab, and gives its result and readers of its folder. */
export async function lab(command, subject, args = [], { out = path.join(scratch(), "out"), ...options } = {}) {
  const result = JSON.parse(await flinch(["lab", command, subject, "--out", out, "--json", ...args], options));
  const read = (name) => fs.readFileSync(path.join(out, name), "utf8");
  return { result, out, read, table: (name) => parseCsv(read(name)) };
}

/** A server of the test's own that stands for the rest of the world, and counts its callers. */
export async function bystander(t) {
  const calls = [];
  const server = net.createServer((socket) => calls.push(socket.destroy()));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  return { calls, host: `127.0.0.1:${server.address().port}` };
}
