// Temporary: the calls that older tests make, on top of today's app layer.

import {
  databaseStats as databaseStatsInner,
  describeTable as describeTableInner,
  runQuery as runQueryInner,
} from "../../../src/app/admin/database.ts";
import { prune as pruneInner } from "../../../src/app/admin/prune.ts";
import { transfer as transferInner } from "../../../src/app/admin/transfer/transfer.ts";
import * as app from "../../../src/app/index.ts";
import { inOldRuntime, withRuntime } from "./runtime.ts";
export const exportItems = (spider, options) =>
  inOldRuntime(options, (runtime, others) => app.saveExport(runtime, { ...others, spider }));
export { findSpiderSource } from "../../../src/app/spiders/find-spider.ts";
export const importSpider = (spider, options) =>
  inOldRuntime(options, (runtime, others) => app.importSpider(runtime, { ...others, spider }));
export const rollBack = (spider, version, options) =>
  inOldRuntime(options, (runtime) => app.rollBackSpider(runtime, { spider, version }));
export { readSiteList } from "../../../src/app/spiders/queue-file.ts";
export const prune = withRuntime(pruneInner);
export const deleteSpider = (spider, options) =>
  inOldRuntime(options, (runtime) => app.deleteSpider(runtime, { spider }));
export const transfer = withRuntime(transferInner);
export const databaseStats = withRuntime(databaseStatsInner);
export const describeTable = withRuntime(describeTableInner);
export const runQuery = withRuntime(runQueryInner);
