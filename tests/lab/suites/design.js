// What the tests of `flinch lab tests`, `growth` and `coverage` share.
import fs from "node:fs";
import path from "node:path";
import { ROOT, flinch, scratch } from "../../support/command.js";

export const REFERENCE = path.join(ROOT, "../shared/reference/lab");
export const WITH_REFERENCE = { skip: !fs.existsSync(REFERENCE) && "the data is not here" };

/** A new folder with these files, as the options that run a command in it. */
export function within(files) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), content);
  }
  return { cwd };
}

export async function labJson(args, options) {
  return JSON.parse(await flinch(["lab", ...args, "--json"], options));
}

/** What a command prints, as one line. */
export async function labWords(args, options) {
  return (await flinch(["lab", ...args], options)).replace(/\s+/g, " ");
}
