// Temporary: the calls that older tests make, on top of today's app layer.
import * as machine from "../../../src/app/runtime/machine.ts";
import { oldRuntime } from "./runtime.ts";

export const machineFor = (spider, options) => machine.machineFor(oldRuntime(options), spider);
