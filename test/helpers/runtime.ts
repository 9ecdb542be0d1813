import { expect, onTestFinished } from "vitest";
import { openRuntime } from "../../src/app/index.ts";

/** A runtime that is closed when the test ends. It works in the test's own thread, unless `mayBlock` is false. */
export async function runtimeIn(root, options = {}) {
  const runtime = await openRuntime({ root, env: process.env, mayBlock: true, ...options });
  onTestFinished(() => runtime.close());
  return runtime;
}

/** Front ends rely on the output's schema, so it must take the value, and name every key that the value has. */
async function checkOutput(useCase, value) {
  const { output } = await useCase.schemas();
  expect(output.parse(value)).toEqual(value);
  return value;
}

export async function run(runtime, useCase, input = {}, context = {}) {
  return checkOutput(useCase, await useCase(runtime, input, context));
}

/** All the values of a stream. */
export async function read(runtime, stream, input = {}, context = {}) {
  const values = [];
  for await (const value of stream(runtime, input, context)) values.push(await checkOutput(stream, value));
  return values;
}
