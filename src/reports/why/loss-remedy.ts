// What a stored article lacks of its page, and the change that would keep it.

import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { callbackOf, type Item } from "../../core/item.ts";
import { type LeftOut, leftOutOf, lossFix, lostMuch } from "../../core/left-out.ts";
import { nextStep, nextStepSentence } from "../../core/next-steps.ts";
import { fatesOf, measureLeftOut, selectionOfText } from "../../extract/left-out.ts";
import { layoutOf } from "../../extract/trafilatura/regions.ts";
import { CssSelector } from "../../html/css.ts";
import { Page } from "../../html/page.ts";
import { selectorFor } from "../../html/selector-for.ts";
import { without } from "../../html/without.ts";
import type { Spider } from "../../spider/spider.ts";
import { type KeptSnapshot, snapshotHtml } from "../../store/snapshot.ts";
import { type SettingsChange, trialsOn } from "./trial.ts";

interface Remedy {
  settings: SettingsChange;
  inWords: string;
}

const pageOf = (snapshot: KeptSnapshot, { settings }: Spider) =>
  without(new Page(snapshotHtml(snapshot, settings.DEFAULT_CHARSET), snapshot.url), settings.REMOVE_SELECTORS);

/** An item of an earlier release, or one cut down to its project's fields, is measured against its kept page. */
export function leftOutOfItem(item: Item, snapshot: KeptSnapshot | undefined, spider: Spider): LeftOut | undefined {
  const stored = leftOutOf(item);
  if (stored || !snapshot || !item.content || callbackOf(item) !== undefined || item.source === "pdf") return stored;
  return measureLeftOut(pageOf(snapshot, spider), selectionOfText(item.content));
}

/** Selects the innermost element around all that was kept or lost. */
function widerSelector(page: Page, content: string): string | undefined {
  const fates = fatesOf(page, selectionOfText(content));
  const isBody = (fate: string, at: number) =>
    fate === "lost" || (fate === "kept" && page.blocks[at]?.kind !== "heading");
  const first = fates.findIndex(isBody);
  const last = fates.findLastIndex(isBody);
  const holder = layoutOf(page).regions.findLast(({ start, end }) => start <= first && last < end);
  return holder && selectorFor(page, holder.element);
}

/** Those that let in the least else come first. */
function remediesFor(page: Page, item: Item, { settings }: Spider): Remedy[] {
  const { CUSTOM_SELECTORS, EXTRACTOR_ORDER } = settings;
  const focusAll: Remedy = { settings: { EXTRACTION_FOCUS: "all" }, inWords: 'Set EXTRACTION_FOCUS to "all"' };
  const selector = widerSelector(page, item.content ?? "");
  if (selector === undefined) return [focusAll];
  const usesSelectors = EXTRACTOR_ORDER[0] === "custom";
  const more = usesSelectors ? "" : ', with "custom" first in EXTRACTOR_ORDER and CUSTOM_PARAGRAPHS on';
  const select: Remedy = {
    settings: {
      CUSTOM_SELECTORS: { ...CUSTOM_SELECTORS, content: new CssSelector(selector) },
      CUSTOM_PARAGRAPHS: settings.CUSTOM_PARAGRAPHS || !usesSelectors,
      EXTRACTOR_ORDER: ["custom", ...EXTRACTOR_ORDER.filter((name) => name !== "custom")],
    },
    inWords: `Set "content" in CUSTOM_SELECTORS to ${JSON.stringify(selector)}${more}`,
  };
  return selector === "body" ? [focusAll, select] : [select, focusAll];
}

/** For an item that lost much. Tries changes on the kept page, and names the first that keeps the text. */
export async function lossRemedy(item: Item, snapshot: KeptSnapshot | undefined, spider: Spider): Promise<string> {
  if (Object.hasOwn(spider.settings.FIELDS, "content")) return 'Widen the "content" directive of FIELDS.';
  if (!snapshot) return lossFix(item.source);
  const tryWith = trialsOn(snapshot, ARTICLE_CALLBACK, spider);
  const isWholeWith = async (change: SettingsChange) => {
    const { leftOut } = await tryWith(change);
    return leftOut !== undefined && !lostMuch(leftOut);
  };
  const reextract = nextStep("reextract", spider);
  if (await isWholeWith({}))
    return `The spider as it is now keeps the text of the kept page. ${nextStepSentence("reextract", spider)}`;
  for (const { settings, inWords } of remediesFor(pageOf(snapshot, spider), item, spider))
    if (await isWholeWith(settings)) return `${inWords}, and ${reextract}: the kept page then gives that text too.`;
  return lossFix(item.source);
}
