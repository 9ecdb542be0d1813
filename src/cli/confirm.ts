import { createInterface } from "node:readline";
import { ConfigError } from "../core/errors.ts";
import { printable } from "./terminal.ts";

/** Asks on standard error. The answer may be piped in; with none at all, the command cannot go on. */
export async function confirm(question: string, flagToSkip: string): Promise<boolean> {
  process.stderr.write(`${printable(question)} [y/N] `);
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { value: answer, done } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY || done) process.stderr.write("\n");
  if (done)
    throw new ConfigError({
      problem: "no answer was given",
      fix: `Add ${flagToSkip} to go ahead without the question.`,
    });
  return /^\s*y(?:es)?\s*$/i.test(answer);
}
