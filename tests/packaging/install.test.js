// package.js does the same from a clone and from the Debian package, which takes minutes.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BUILD, ROOT, run, scratch } from "../support/command.js";
import { runBundledStudy, succeed } from "./installed.js";

test("make install honours PREFIX and DESTDIR, and what it installs works wherever it is moved", async () => {
  const [staged, moved] = [path.join(scratch(), "staged here"), path.join(scratch(), "moved")];
  const make = (target, destination) => {
    const words = ["-f", "packaging/install.mk", target, "PREFIX=/opt/f", `DESTDIR=${destination}`, `SANITIZE=${BUILD.endsWith("sanitize") ? 1 : ""}`];
    return succeed("sh", ["-c", 'umask 077; exec make "$@"', "sh", ...words], { cwd: ROOT, env: { MAKEFLAGS: "" } });
  };

  await make("install", staged);
  assert.equal(await succeed("find", [`${staged}/opt/f`, "!", "-perm", "-o+r"]), "");
  fs.renameSync(staged, moved);
  const prefix = path.join(moved, "opt/f");
  await runBundledStudy(prefix);

  const recipe = path.join(prefix, "share/flinch/subjects/dokuwiki");
  const [, program] = /\$recipe\/([./\w]*\/flinch)\b/.exec(fs.readFileSync(path.join(recipe, "prepare"), "utf8"));
  for (const file of ["prepare", "start", program]) fs.accessSync(path.join(recipe, file), fs.constants.X_OK);

  const manual = await run("groff", ["-man", "-ww", "-Tutf8", "-P-cbou", path.join(prefix, "share/man/man1/flinch.1")]);
  assert.equal(manual.stderr, "");
  assert.match(manual.stdout, /\/opt\/f\/share\/flinch\/study.sets.*flinch serve.*base.url.*flinch restore monday.*EXIT STATUS/s);

  await make("uninstall", moved);
  assert.equal(await succeed("find", [moved, "!", "-type", "d"]), "");
});
