import fs from "node:fs";

function descendants(pid) {
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  return children.flatMap((child) => [Number(child), ...descendants(child)]);
}

/** Kore's parent and worker under this server. */
export const koreOf = (server) => descendants(server.process.pid).filter((pid) => fs.readFileSync(`/proc/${pid}/comm`, "utf8").startsWith("kore"));

/** Ends a server as a power cut would, with no time to answer. */
export function crash(server) {
  for (const pid of koreOf(server)) process.kill(pid, "SIGSTOP");
  for (const pid of koreOf(server).reverse()) process.kill(pid, "SIGKILL");
  return server.stop("SIGKILL");
}
