import { replayWithHooks } from "../../crawl/pages/replay.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { KeptSnapshot } from "../../store/snapshot.ts";

export type SettingsChange = Partial<Spider["settings"]>;

/** Gives a way to see what the kept page would give if some of the spider's settings were changed. */
export function trialsOn(snapshot: KeptSnapshot, callback: string, spider: Spider) {
  const router = new Router(spider);
  return (change: SettingsChange) =>
    replayWithHooks(snapshot, callback, { ...spider, settings: { ...spider.settings, ...change } }, router);
}
