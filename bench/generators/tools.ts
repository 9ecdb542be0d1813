import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export function run(command: string, args: string[], { cwd, env }: { cwd?: string; env?: object } = {}): void {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: "utf8",
    env: { ...process.env, TZ: "UTC", LC_ALL: "C.UTF-8", DEBIAN_FRONTEND: "noninteractive", ...env },
    maxBuffer: 2 ** 26,
  });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${error?.message ?? stdout + stderr}`);
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

export const toolsIn = (folder: string) => resolve(folder, ".tools");

const isInstalled = (name: string) =>
  spawnSync("dpkg-query", ["--status", name], { encoding: "utf8" }).stdout?.includes("install ok installed");

export function installFromDebian(...packages: string[]): void {
  const missing = packages.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  run("apt-get", ["update"]);
  run("apt-get", ["install", "--yes", "--no-install-recommends", ...missing]);
}

/** Returns the path of the program. */
export function installFromCondaForge(tools: string, name: string, version: string, ...extras: string[]): string {
  const prefix = join(tools, `${name}-${version}`);
  const program = join(prefix, "bin", name);
  if (!existsSync(program))
    run("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", `${name}=${version}`, ...extras]);
  return program;
}

/** Returns the path of node_modules. */
export function installFromNpm(tools: string, name: string, dependencies: Record<string, string>): string {
  const project = join(tools, name);
  if (!existsSync(join(project, "package-lock.json"))) {
    writeFiles(project, { "package.json": JSON.stringify({ private: true, dependencies }) });
    run("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: project });
  }
  return join(project, "node_modules");
}
