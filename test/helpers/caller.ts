import { asSnakeCase } from "../../src/app/index.ts";
import { run, runtimeIn } from "./runtime.ts";

/** Calls use cases as a caller does, on the workspace's database. It may reach 127.0.0.1 unless told otherwise. */
export async function callerIn(space, { privateHosts = ["127.0.0.1"], ownPorts = [], env = {}, ...more } = {}) {
  const runtime = await runtimeIn(space.folder, {
    ...space.options,
    env: { ...process.env, ...env },
    optionName: asSnakeCase,
    caller: { privateHosts, ownPorts },
    ...more,
  });
  return { runtime, run: (useCase, input = {}, context = {}) => run(runtime, useCase, input, context) };
}
