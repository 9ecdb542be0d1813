import type { ExtractorName } from "../../../core/extractor-names.ts";
import { callbackFor, replay } from "../../../crawl/replay.ts";
import { Router } from "../../../spider/routing.ts";
import type { Spider } from "../../../spider/spider.ts";
import type { KeptSnapshot } from "../../../store/snapshot.ts";
import type { UrlRecord } from "../../../store/store.ts";

const FALLBACKS: ExtractorName[] = ["learned", "trafilatura", "newspaper"];

/** Tries changes of one setting on the kept page, and names the first that gives an item. */
export function provenRemedy(record: UrlRecord, snapshot: KeptSnapshot, spider: Spider): string | undefined {
  const router = new Router(spider);
  const callback = callbackFor(snapshot.url, record.rule, spider.defaultCallback, spider, router);
  if (typeof callback !== "string") return undefined;
  const itemWith = (settings: Partial<Spider["settings"]>) =>
    replay(snapshot, callback, { ...spider, settings: { ...spider.settings, ...settings } }, router).item;
  const again = `"scrapai reextract ${spider.name}"`;
  if (itemWith({})) return `The spider as it is now gets an item from the kept page. Run ${again}.`;
  const { EXTRACTOR_ORDER, MIN_CONTENT_CHARS, MIN_TITLE_CHARS } = spider.settings;
  const then = `, and run ${again}: the kept page then gives an item.`;
  const added = FALLBACKS.find(
    (name) => !EXTRACTOR_ORDER.includes(name) && itemWith({ EXTRACTOR_ORDER: [...EXTRACTOR_ORDER, name] }),
  );
  if (added) return `Add "${added}" to EXTRACTOR_ORDER${then}`;
  if (record.reason === "listing" && itemWith({ SKIP_LISTINGS: false })) return `Switch SKIP_LISTINGS off${then}`;
  const short = record.reason === "too_short" ? itemWith({ MIN_TITLE_CHARS: 0, MIN_CONTENT_CHARS: 1 }) : undefined;
  if (!short) return undefined;
  const lengths = [
    ["MIN_TITLE_CHARS", short.title, MIN_TITLE_CHARS],
    ["MIN_CONTENT_CHARS", short.content, MIN_CONTENT_CHARS],
  ] as const;
  const lowered = lengths.flatMap(([name, text, least]) =>
    Array.from(text ?? "").length < least ? `${name} to ${Array.from(text ?? "").length}` : [],
  );
  return `Lower ${lowered.join(" and ")}${then}`;
}
