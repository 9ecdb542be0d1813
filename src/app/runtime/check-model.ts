import { ConfigError } from "../../core/errors.ts";
import { loadModel } from "../../extract/learned/model.ts";
import type { Spider } from "../../spider/spider.ts";

/** A model that cannot be read would fail every page, so it is a fault of the spider's. */
export function checkModel(spider: Spider, file?: string): Spider {
  try {
    if (spider.settings.LEARNED_MODEL !== undefined) loadModel(spider.settings.LEARNED_MODEL);
    return spider;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const key = "settings.LEARNED_MODEL";
    throw new ConfigError(
      error.problems.map(({ file: model, problem, fix }) => ({ file, key, problem: `${model}: ${problem}`, fix })),
    );
  }
}
