import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CLI } from "./workspace.ts";

/** A real disk of 24 MB. It is mounted in a namespace of its own, which takes no privilege and goes with the test. */
export async function smallDisk(space, { folder = join(space.folder, "disk"), dataDir = folder } = {}) {
  mkdirSync(folder, { recursive: true });
  const script = 'mount -t tmpfs -o size=24m tmpfs "$0" && echo mounted && exec cat';
  const holder = spawn("unshare", ["-rm", "sh", "-c", script, folder], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void holder.kill());
  const [said] = await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]);
  expect(String(said), "this test needs Linux with user namespaces").toBe("mounted\n");
  const outside = `/proc/${holder.pid}/root${folder}`;
  const enter = ["nsenter", "-t", String(holder.pid), "-U", "-m", "--preserve-credentials"];
  return {
    outside,
    free: () => statfsSync(outside).bavail * statfsSync(outside).bsize,
    fill: (name) => expect(() => writeFileSync(join(outside, name), Buffer.alloc(26_000_000))).toThrow("ENOSPC"),
    cli: (line) =>
      space.cli(line.split(" "), { command: [...enter, process.execPath, CLI], env: { DATA_DIR: dataDir } }),
  };
}
