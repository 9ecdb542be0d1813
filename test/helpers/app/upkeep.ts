// Temporary: the calls that older tests make, on top of today's app layer.

import { checkHealth, findBoilerplate as find, reextractItems, repairSpider } from "../../../src/app/index.ts";
import { inOldRuntime } from "./runtime.ts";

export { HEALTH_DEFAULTS } from "../../../src/app/index.ts";

const adapted = (useCase) => (spider, options, log) =>
  inOldRuntime(options, async (runtime, { signal, ...others }) => {
    const { input } = await useCase.schemas();
    const known = Object.entries(others).filter(([name]) => name in input.shape);
    return useCase(runtime, { ...Object.fromEntries(known), spider }, { signal, log });
  });

export const reextract = adapted(reextractItems);
export const health = adapted(checkHealth);
export const repair = adapted(repairSpider);
export const findBoilerplate = adapted(find);
