import { join, relative, sep } from "node:path";
import { ConfigError } from "../../core/errors.ts";
import { loadModel } from "../../extract/learned/model.ts";
import type { Spider } from "../../spider/spider.ts";

/** A model under the root is named as a spider file would write it. */
function shownPath(model: string, root: string | undefined): string {
  return root !== undefined && model.startsWith(join(root, sep)) ? relative(root, model) : model;
}

/** A model that cannot be read would fail every page, so it is a fault of the spider's. */
export function checkModel(spider: Spider, file?: string): Spider {
  try {
    if (spider.settings.LEARNED_MODEL !== undefined) loadModel(spider.settings.LEARNED_MODEL);
    return spider;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const key = "settings.LEARNED_MODEL";
    const model = shownPath(spider.settings.LEARNED_MODEL ?? "", spider.root);
    throw new ConfigError(
      error.problems.map(({ problem, fix }) => ({ file, key, problem: `${model}: ${problem}`, fix })),
    );
  }
}
