// The process's one runtime. It is opened just before a command's action, and closed after it.
import type { Command } from "commander";
import { asFlag, openRuntime, type Runtime, type RuntimeOptions } from "../app/index.ts";

let opened: Runtime | undefined;

export function runtime(): Runtime {
  if (!opened) throw new Error("the runtime is used outside a command");
  return opened;
}

/** An input that is one of the command's arguments is named as its usage line has it, such as `URL`. */
function optionNameIn(command: Command): (input: string) => string {
  const argumentNames = command.registeredArguments.map((argument) => argument.name());
  const takesSet = command.options.some(({ long }) => long === "--set");
  return (input) => {
    if (argumentNames.includes(input)) return input.toUpperCase();
    return input === "settings" && takesSet ? "--set" : asFlag(input);
  };
}

/** Where every runtime of this process works. A server opens one of its own, for its callers. */
export const here = (): RuntimeOptions => ({ root: process.cwd(), env: process.env, rootIsCurrentFolder: true });

const haveOwnRuntime = new WeakSet<Command>();

/** For a command that may work in another folder, and must then load neither this one's `.env` nor its plugins. */
export function withOwnRuntime(command: Command): Command {
  haveOwnRuntime.add(command);
  return command;
}

export async function openRuntimeFor(command: Command): Promise<void> {
  if (haveOwnRuntime.has(command)) return;
  opened = await openRuntime({ ...here(), mayBlock: true, optionName: optionNameIn(command) });
}

export async function closeRuntime(): Promise<void> {
  await opened?.close();
}
