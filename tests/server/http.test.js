// The head filter's rules, over raw sockets.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { useServer } from "../support/server.js";
import { makeSet } from "../support/sets.js";
import { Visitor, request, times } from "../support/visitor.js";

describe("HTTP", () => {
  const server = useServer(["--base-url", "https://study.example.org/"]);

  /** Sends the parts one by one, and returns all that came back before the server closed the connection. */
  async function exchange(...parts) {
    const socket = net.connect(server.port, "127.0.0.1").on("error", () => {});
    let received = "";
    socket.on("data", (text) => (received += text));
    const closed = new Promise((resolve) => socket.on("close", resolve));
    for (const part of parts) {
      socket.write(part, "latin1");
      await sleep(20);
    }
    await closed;
    return received;
  }

  const head = (line, ...headers) => [line + " HTTP/1.1", "Host: x", "Connection: close", ...headers, "", ""].join("\r\n");

  test("what Kore would mishandle is refused at once", async () => {
    for (const [status, text] of [
      [413, head("POST /s/x", "Content-Length: 2000000000")],
      [400, head("POST /s/x", "Content-Length: 3") + "too long"],
      [400, head("POST /s/x", "Content-Length: 3", "Content-Length: 4")],
      [400, head("POST /s/x", "Content-Length: -3")],
      [400, head("GET /", "Content-Length: 3")],
      [411, head("POST /s/x", "Transfer-Encoding: chunked")],
      [400, "GET / HTTP/1.1\nHost: x\n\n"],
      [400, head("GET /", " folded")],
      [414, head(`GET /?${"x".repeat(3000)}`)],
      [405, head("PATCH /healthz")],
      [431, head("GET /", `Cookie: ${"x".repeat(16384)}`).slice(0, 16384)],
    ]) {
      assert.match(await exchange(text), new RegExp(`^HTTP/1.1 ${status} `), text.slice(0, 120));
    }
  });

  test("a request may arrive in pieces, and wait for 100 Continue", async () => {
    const whole = head("GET /healthz");
    assert.match(await exchange(whole.slice(0, 9), whole.slice(9, -1), "\n"), /^HTTP\/1.1 200 .*\r\n\r\nok\n$/s);
    assert.match(
      await exchange(head("POST /s/x", "Content-Length: 3", "Expect: 100-continue"), "a", "=b"),
      /^HTTP\/1.1 100 Continue\r\n\r\nHTTP\/1.1 404 /,
    );
  });

  test("the cookie gets through many headers and other applications' odd cookies", async () => {
    const study = await server.open(makeSet({ real: 2 }));
    const visitor = await new Visitor().consent(study.link);
    const cookie = visitor.seen[1].headers["set-cookie"][0];
    assert.match(cookie, /; HttpOnly; SameSite=Lax; Secure$/);

    const others = Array.from({ length: 40 }, (_, i) => `c${i}=caf\xe9=${i}`).join("; ");
    const padding = Array.from({ length: 60 }, (_, i) => `X-Proxy-${i}: ${i % 2 ? "" : "\xff"}`);
    assert.match(await exchange(head(`GET /s/${study.name}`, ...padding, `Cookie: ${others}; ${cookie.split(";")[0]}`)), /Welcome back/);
  });

  test("a form that is not UTF-8 is refused", async () => {
    const { link } = await server.open(makeSet({ real: 2 }));
    for (const body of ["token=%ff", "token=%00", "token=%"]) {
      assert.equal((await request(link, { method: "POST", body })).status, 400, body);
    }
  });

  test("clients that leave early do no harm", async () => {
    const { page } = await new Visitor().start((await server.open(makeSet({ real: 2 }))).link);
    await times(100, async (i) => {
      const socket = net.connect(server.port, "127.0.0.1").on("error", () => {});
      await once(socket, "connect");
      socket.write(head(`GET ${new URL(page.address).pathname}${i % 2 ? "/1/next" : ""}`));
      await sleep(i % 5);
      socket.destroy();
    });
    assert.equal((await request(`${server.url}/healthz`)).status, 200);
  });

  test("unknown addresses get a page, and HEAD gets no body", async () => {
    for (const path of ["/nothing", "/s/nothing", "/s", "/static/1/nothing.css", "/static/1/..%2fMakefile"]) {
      const reply = await request(server.url + path);
      assert.equal(reply.status, 404, path);
      assert.match(reply.text, /nothing at this address/);
    }
    assert.match(await exchange(head("HEAD /")), /^HTTP\/1.1 200 .*content-length: [1-9]\d+\r\n\r\n$/s);
  });
});
