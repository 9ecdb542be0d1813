import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Writable } from "node:stream";
import type { Command } from "commander";
import { ConfigError, LOG_LEVELS, type LogLevel } from "../../app/index.ts";
import { catchInterrupts } from "../interrupt.ts";
import { createJsonLog } from "../logging.ts";
import { choice } from "../options.ts";
import { withOwnRuntime } from "../runtime.ts";
import { allowPrivateFlag } from "./serve.ts";

interface Flags {
  dir?: string;
  allowPrivate?: string[];
  logLevel: LogLevel;
}

function rootOf(dir = "."): string {
  const root = resolve(dir);
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) return root;
  throw new ConfigError({ key: "--dir", problem: `${root} is not a folder`, fix: "Make it, or name another." });
}

/** Gives the one way left to standard output. What a plugin or a thread prints goes to standard error from now on. */
function takeStandardOutput(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk, _encoding, done) => void write(chunk, done) });
}

async function run({ dir, allowPrivate = [], logLevel }: Flags): Promise<void> {
  const where = { root: rootOf(dir), env: process.env };
  const streams = { input: process.stdin, output: takeStandardOutput() };
  const { serveMcpOnStreams } = await import("../../server/mcp/stdio.ts");
  const { signal, release } = catchInterrupts(() => {});
  await serveMcpOnStreams(where, { ...streams, allowPrivate, signal, log: createJsonLog(logLevel) }).finally(release);
  // A signal is how many clients end their servers.
  process.exitCode = 0;
}

export function addMcp(program: Command): void {
  withOwnRuntime(program.command("mcp"))
    .description("serve MCP on standard input and output, for an AI assistant that starts scrapai itself")
    .option("--dir <folder>", "the folder with .env and data/ (default: the current one)")
    .addOption(allowPrivateFlag())
    .option("--log-level <level>", LOG_LEVELS.join(", "), choice(LOG_LEVELS), "warning")
    .action(run);
}
