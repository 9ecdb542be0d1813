import { readdirSync, readFileSync } from "node:fs";

function commandLine(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
  } catch {
    return "";
  }
}

/** The live browser processes whose profile is in this folder. Give the crawl that folder as TMPDIR. */
export function browserProcesses(folder) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid: Number(pid), command: commandLine(pid) }))
    .filter(({ command }) => command.includes(`--user-data-dir=${folder}`));
}
