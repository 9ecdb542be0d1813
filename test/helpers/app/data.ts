// Temporary: the calls that older tests make, on top of today's app layer.

import {
  databaseStats as databaseStatsInner,
  describeTable as describeTableInner,
  runQuery as runQueryInner,
} from "../../../src/app/admin/database.ts";
import { prune as pruneInner } from "../../../src/app/admin/prune.ts";
import { transfer as transferInner } from "../../../src/app/admin/transfer/transfer.ts";
import { exportItems as exportItemsInner } from "../../../src/app/items/export.ts";
import {
  deleteSpider as deleteSpiderInner,
  importSpider as importSpiderInner,
} from "../../../src/app/spiders/spiders.ts";
import { rollBack as rollBackInner } from "../../../src/app/spiders/versions.ts";
import { withRuntime } from "./runtime.ts";
export const exportItems = withRuntime(exportItemsInner);
export { findSpiderSource } from "../../../src/app/spiders/find-spider.ts";
export const importSpider = withRuntime(importSpiderInner);
export const rollBack = withRuntime(rollBackInner);
export { readSiteList } from "../../../src/app/spiders/queue-file.ts";
export const prune = withRuntime(pruneInner);
export const deleteSpider = withRuntime(deleteSpiderInner);
export const transfer = withRuntime(transferInner);
export const databaseStats = withRuntime(databaseStatsInner);
export const describeTable = withRuntime(describeTableInner);
export const runQuery = withRuntime(runQueryInner);
