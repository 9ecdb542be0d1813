// Runs a command line in the test's own process, which spares it a second or two of loading.
import { Readable, Writable } from "node:stream";
import pLimit from "p-limit";
import { runCommandLine } from "../../src/cli/program.ts";

/** A command has the process's folder, variables and streams to itself. */
const oneAtATime = pLimit(1);

/** Gives the function that puts the old values back. */
function replaceInProcess(values) {
  const before = Object.keys(values).map((name) => [name, Object.getOwnPropertyDescriptor(process, name)]);
  for (const [name, value] of Object.entries(values))
    Object.defineProperty(process, name, { value, configurable: true });
  return () => Object.defineProperties(process, Object.fromEntries(before));
}

function recorder() {
  const chunks = [];
  const write = (chunk, _encoding, done) => {
    chunks.push(chunk);
    done();
  };
  return Object.assign(new Writable({ write }), { text: () => Buffer.concat(chunks).toString() });
}

export function runCommand(args, { cwd, env, input = "" }) {
  return oneAtATime(async () => {
    const streams = { stdin: Readable.from([Buffer.from(input)]), stdout: recorder(), stderr: recorder() };
    const start = process.cwd();
    const restore = replaceInProcess({ ...streams, env: { ...process.env, ...env } });
    try {
      process.chdir(cwd);
      await runCommandLine(args);
      const stdout = streams.stdout.text();
      return { status: process.exitCode ?? 0, stdout, stderr: streams.stderr.text(), json: () => JSON.parse(stdout) };
    } finally {
      process.exitCode = undefined;
      process.chdir(start);
      restore();
    }
  });
}
