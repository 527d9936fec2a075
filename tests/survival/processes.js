// Finds and ends the processes of a test's own server.
import fs from "node:fs";
import { family } from "../../bench/processes.js";
import { BUILD, FLINCH, run } from "../support/command.js";
import { eventually } from "../support/server.js";

export const IS_SANITIZED = /sanitize|threads/.test(BUILD);

/** Without this, AddressSanitizer holds on to 256 MB of what was freed. */
export const MEASURED_SERVE = ["env", "ASAN_OPTIONS=quarantine_size_mb=1", FLINCH, "serve"];

/** A process can end while it is being looked at. */
function unlessGone(look, otherwise) {
  try {
    return look();
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes(error.code)) return otherwise;
    throw error;
  }
}

export const status = (pid, field) =>
  unlessGone(() => new RegExp(`^${field}:\\s+(\\S+)`, "m").exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);

export const megabytes = (pid, field) => Number(status(pid, field)) / 1024;

export function descendants(pid) {
  while (status(pid, "State")) {
    const found = unlessGone(() => family(pid));
    if (found) return found;
  }
  return [];
}

export const workerOf = (server) => descendants(server.process.pid).filter((pid) => status(pid, "Name") === "kore")[1];

/** A process is a zombie as soon as its first thread has ended. */
export const hasEnded = (pid) => [undefined, "Z"].includes(status(pid, "State")) && !(status(pid, "Threads") > 1);

export async function kill(pids) {
  for (const pid of pids) unlessGone(() => process.kill(pid, "SIGKILL"));
  await eventually(() => pids.every(hasEnded), "the processes' end");
}

/** Kore reports a killed worker, which would otherwise count as a crash. */
export async function killWorker(server) {
  const worker = workerOf(server);
  const report = new RegExp(`.*worker \\d+ \\(pid: ${worker}\\).* gone\n.*restarting worker \\d+\n`);
  await kill([worker]);
  await eventually(() => report.test(server.log) && workerOf(server), "a new worker");
  server.log = server.log.replace(report, "");
}

/** A killed Kore leaves its small segment of shared memory behind. */
export async function removeSegments(pids) {
  for (const line of fs.readFileSync("/proc/sysvipc/shm", "utf8").trim().split("\n").slice(1)) {
    const [key, id, , , creator] = line.trim().split(/ +/);
    if (key === "0" && pids.includes(Number(creator))) await run("ipcrm", ["-m", id]);
  }
}

/** Caps a running worker's memory. The sanitizers reserve too much for that, so there the test reads the peak alone. */
export async function capMemory(pid, most) {
  if (!IS_SANITIZED) await setLimit(pid, `--data=${most << 20}`);
}

/** As the process's own user, since root may lack the right to do this to others. */
export async function setLimit(pid, limit) {
  const user = process.getuid() === 0 ? { uid: Number(status(pid, "Uid")), gid: Number(status(pid, "Gid")) } : {};
  const result = await run("prlimit", ["--pid", pid, limit], { ...user, cwd: "/" });
  if (result.status !== 0) throw new Error(result.stderr);
}

const readStat = (folder) => fs.readFileSync(`${folder}/stat`, "utf8").split(" ");

/** Adds up times of /proc's stat files: fields 13 and 14 are a process's own, and 15 and 16 its ended children's. */
const sumSeconds = (stats, lastField) => stats.flatMap((fields) => fields.slice(13, lastField + 1)).reduce((sum, ticks) => sum + ticks / 100, 0);

/** The processor time so far of a process's threads of that name. */
export function cpuSeconds(pid, name) {
  const threads = fs.readdirSync(`/proc/${pid}/task`).map((id) => readStat(`/proc/${pid}/task/${id}`));
  return sumSeconds(threads.filter((fields) => fields[1] === `(${name})`), 14);
}

/** The processor time so far of a server's worker and its PostgreSQL. */
export function serverCpuSeconds(server) {
  const pids = [workerOf(server), ...descendants(server.postgresPid)];
  return sumSeconds(pids.map((pid) => unlessGone(() => readStat(`/proc/${pid}`), [])), 16);
}
