// Temporary: the calls that older tests make, on top of today's app layer.

import { findBoilerplate as findBoilerplateInner } from "../../../src/app/upkeep/boilerplate.ts";
import { health as healthInner } from "../../../src/app/upkeep/health/health.ts";
import { reextract as reextractInner } from "../../../src/app/upkeep/reextract.ts";
import { repair as repairInner } from "../../../src/app/upkeep/repair.ts";
import { withRuntime } from "./runtime.ts";
export const reextract = withRuntime(reextractInner);
export { HEALTH_DEFAULTS } from "../../../src/app/upkeep/health/defaults.ts";
export const health = withRuntime(healthInner);
export const repair = withRuntime(repairInner);
export const findBoilerplate = withRuntime(findBoilerplateInner);
