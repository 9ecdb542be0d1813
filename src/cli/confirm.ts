import { createInterface } from "node:readline";
import { ConfigError } from "../app/index.ts";
import { printable } from "./terminal.ts";

/** Asks on standard error. The answer may be piped in; there is none when the input has ended. */
export async function ask(question: string): Promise<string | undefined> {
  process.stderr.write(`${printable(question)} `);
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { value: answer, done } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY || done) process.stderr.write("\n");
  return answer;
}

export async function confirm(question: string, flagToSkip: string): Promise<boolean> {
  const answer = await ask(`${question} [y/N]`);
  if (answer === undefined)
    throw new ConfigError({
      problem: "no answer was given",
      fix: `Add ${flagToSkip} to go ahead without the question.`,
    });
  return /^\s*y(?:es)?\s*$/i.test(answer);
}
