import * as app from "../app/index.ts";
import type { SpiderDefinition } from "../spider/definition.ts";
import type { Calls, OptionsOf } from "./calls.ts";
import { warnOfFunctions } from "./ignored-options.ts";

function fileOrDefinition(call: string, spider: string | SpiderDefinition) {
  warnOfFunctions(call, spider, "spider");
  return typeof spider === "string" ? spider : { definition: spider };
}

/** What `scrapai spiders` does. */
export class SpidersClient {
  readonly #calls: Calls;

  constructor(calls: Calls) {
    this.#calls = calls;
  }

  list(options: OptionsOf<typeof app.listSpiders> = {}) {
    return this.#calls.run(app.listSpiders, options);
  }

  /** One stored spider, with its definition. */
  get(spider: string, options: OptionsOf<typeof app.getSpider, "spider"> = {}) {
    return this.#calls.run(app.getSpider, { ...options, spider });
  }

  /** Stores a file or a definition. A spider of that name gets a new version, and keeps its items. */
  import(spider: string | SpiderDefinition, options: OptionsOf<typeof app.importSpider, "spider"> = {}) {
    return this.#calls.run(app.importSpider, { ...options, spider: fileOrDefinition("spiders.import", spider) });
  }

  /** Checks names, files, folders or definitions, with no request and no change. Default: all that are stored. */
  check(spiders: (string | SpiderDefinition)[] = [], options: OptionsOf<typeof app.checkSpiders, "spiders"> = {}) {
    const given = spiders.map((spider) => fileOrDefinition("spiders.check", spider));
    return this.#calls.run(app.checkSpiders, { ...options, spiders: given });
  }

  enable(spider: string, options: OptionsOf<typeof app.setSpiderActive, "spider" | "active"> = {}) {
    return this.#calls.run(app.setSpiderActive, { ...options, spider, active: true });
  }

  /** `crawlAll` and `health` pass over a disabled spider. */
  disable(spider: string, options: OptionsOf<typeof app.setSpiderActive, "spider" | "active"> = {}) {
    return this.#calls.run(app.setSpiderActive, { ...options, spider, active: false });
  }

  /** Its versions, oldest first, with what changed in each. */
  history(spider: string, options: OptionsOf<typeof app.spiderVersions, "spider"> = {}) {
    return this.#calls.run(app.spiderVersions, { ...options, spider });
  }

  /** Goes back to `version`, by default the one before, in the spider's file too. */
  rollback(spider: string, options: OptionsOf<typeof app.rollBackSpider, "spider"> = {}) {
    return this.#calls.run(app.rollBackSpider, { ...options, spider });
  }

  /** Removes the spider with all that it has stored. */
  delete(spider: string, options: OptionsOf<typeof app.deleteSpider, "spider"> = {}) {
    return this.#calls.run(app.deleteSpider, { ...options, spider });
  }
}
