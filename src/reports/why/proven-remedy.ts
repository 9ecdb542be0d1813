// For a page that gave no item: tries changes of one setting on the kept page, and names the first that gives one.

import type { ExtractorName } from "../../core/extractor-names.ts";
import type { ItemValues } from "../../core/item.ts";
import { nextStep, nextStepSentence } from "../../core/next-steps.ts";
import { callbackFor } from "../../crawl/pages/replay.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { KeptSnapshot } from "../../store/snapshot.ts";
import type { UrlRecord } from "../../store/store.ts";
import { type SettingsChange, trialsOn } from "./trial.ts";

const FALLBACKS: ExtractorName[] = ["learned", "trafilatura", "newspaper"];

function lowerMinimums({ title, content }: ItemValues, { settings }: Spider): string {
  const lengths = {
    MIN_TITLE_CHARS: Array.from(title ?? "").length,
    MIN_CONTENT_CHARS: Array.from(content ?? "").length,
  };
  const tooHigh = Object.entries(lengths).filter(([name, length]) => length < settings[name as keyof typeof lengths]);
  return `Lower ${tooHigh.map(([name, length]) => `${name} to ${length}`).join(" and ")}`;
}

async function workingChange(
  { reason }: UrlRecord,
  spider: Spider,
  itemWith: (change: SettingsChange) => Promise<ItemValues | undefined>,
): Promise<string | undefined> {
  const { EXTRACTOR_ORDER } = spider.settings;
  for (const name of FALLBACKS.filter((fallback) => !EXTRACTOR_ORDER.includes(fallback)))
    if (await itemWith({ EXTRACTOR_ORDER: [...EXTRACTOR_ORDER, name] })) return `Add "${name}" to EXTRACTOR_ORDER`;
  if (reason === "listing" && (await itemWith({ SKIP_LISTINGS: false }))) return "Switch SKIP_LISTINGS off";
  const short = reason === "too_short" ? await itemWith({ MIN_TITLE_CHARS: 0, MIN_CONTENT_CHARS: 1 }) : undefined;
  return short && lowerMinimums(short, spider);
}

export async function provenRemedy(
  record: UrlRecord,
  snapshot: KeptSnapshot,
  spider: Spider,
): Promise<string | undefined> {
  const callback = callbackFor(snapshot.url, record.rule, spider.defaultCallback, spider, new Router(spider));
  if (typeof callback !== "string") return undefined;
  const tryWith = trialsOn(snapshot, callback, spider);
  const itemWith = async (change: SettingsChange) => (await tryWith(change)).item;
  const reextract = nextStep("reextract", spider);
  if (await itemWith({}))
    return `The spider as it is now gets an item from the kept page. ${nextStepSentence("reextract", spider)}`;
  const change = await workingChange(record, spider, itemWith);
  return change && `${change}, and ${reextract}: the kept page then gives an item.`;
}
