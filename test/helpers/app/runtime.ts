// Temporary: gives older tests' options, `{ dataDir, databaseUrl, … }`, a runtime.
import { asFlag } from "../../../src/app/index.ts";
import { Runtime } from "../../../src/app/runtime/runtime.ts";
import { variablesOf } from "../../../src/app/runtime/variables.ts";
import { inOwnWorkspace } from "../../../src/app/runtime/workspace.ts";

export function oldRuntime({ dataDir, databaseUrl } = {}) {
  const options = {
    root: process.cwd(),
    env: process.env,
    rootIsCurrentFolder: true,
    mayBlock: true,
    optionName: asFlag,
  };
  return new Runtime({ ...options, dataDir, databaseUrl }, variablesOf(process.env, ".env"), []);
}

/** Calls `work(runtime, otherOptions)`, and closes the runtime. */
export async function inOldRuntime({ dataDir, databaseUrl, ...others }, work) {
  const runtime = oldRuntime({ dataDir, databaseUrl });
  try {
    return await work(runtime, others);
  } finally {
    await runtime.close();
  }
}

const isOptions = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export const withRuntime =
  (call) =>
  (...args) => {
    const at = args.findIndex(isOptions);
    return inOldRuntime(args[at], (runtime, others) => call(...args.with(at, { ...others, runtime })));
  };

export const inWorkspace = withRuntime(inOwnWorkspace);

export async function openWorkspace(options, purpose) {
  const runtime = oldRuntime(options);
  return { runtime, project: options.project ?? "default", store: await runtime.connect(purpose) };
}
