// A set of the protocol's size with a screenshot of its own for every page.
import crypto from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { zip } from "../tests/support/console.js";
import { PROTOCOL, makeSet } from "../tests/support/sets.js";

const WIDTH = 1280;

/**
 * @param {string} type
 * @param {Buffer} data
 */
function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  const gzipped = zlib.gzipSync(body, { level: 0 }); // its trailer holds the CRC-32
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(gzipped.readUInt32LE(gzipped.length - 8), framed.length - 4);
  return framed;
}

/**
 * A grey PNG of noise, which compresses no further, as a real PNG does not.
 * @param {number} bytes
 */
function noisePng(bytes) {
  const height = Math.ceil(bytes / WIDTH);
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  const rows = crypto.randomBytes((WIDTH + 1) * height);
  header.writeUInt32BE(WIDTH);
  header.writeUInt32BE(height, 4);
  for (let row = 0; row < height; row++) rows[row * (WIDTH + 1)] = 0;
  const chunks = [chunk("IHDR", header), chunk("IDAT", zlib.deflateSync(rows, { level: 0 })), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]);
}

/**
 * @param {number} megabytes of all 1,800 screenshots
 * @returns {Promise<string>} the zip's path
 */
export async function largeSet(megabytes) {
  const columns = (/** @type {number} */ i) => ({ current: `${i}-current.png`, next: `${i}-next.png`, language: `language-${i % 4}` });
  const folder = makeSet(PROTOCOL, { columns });
  for (let i = 0; i < 900; i++) {
    for (const name of ["current", "next"]) fs.writeFileSync(path.join(folder, `${i}-${name}.png`), noisePng((megabytes * 1e6) / 1800));
  }
  const file = await zip(folder);
  fs.rmSync(folder, { recursive: true });
  return file;
}
