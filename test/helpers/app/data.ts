// Temporary: the calls that older tests make, on top of today's app layer.
import * as app from "../../../src/app/index.ts";
import { readSiteFile } from "../../../src/app/spiders/queue/site-file.ts";
import { inOldRuntime, oldRuntime } from "./runtime.ts";

export const importSpider = (spider, options) =>
  inOldRuntime(options, (runtime, others) => app.importSpider(runtime, { ...others, spider }));
export const readSiteList = (file) => readSiteFile(oldRuntime(), file);
/** For writes alone. */
export const runQuery = (sql, options) => inOldRuntime(options, (runtime) => app.changeRows(runtime, { sql }));
