// Waits until a loaded page shows what the spider is after.

import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import type { Reason } from "../core/outcomes.ts";
import type { Settings } from "../spider/settings.ts";
import { clicksMs, clickThrough } from "./click.ts";
import type { Traffic } from "./traffic.ts";
import { inTime, whenResponsive } from "./waiting.ts";

/** For waits that cannot fail, such as for an idle network, which pages with advertisements never have. */
const SOFT_WAIT_MS = 5000;
/** What a scroll itself may take, beside `SCROLL_DELAY`. */
const SCROLL_SECONDS = 0.5;

async function awaitContent(tab: Page, settings: Settings, needsSelector: boolean): Promise<Reason | undefined> {
  const selector = settings.PLAYWRIGHT_WAIT_SELECTOR;
  // The selector is for the content, and a menu's links may come after it.
  if (!selector || !needsSelector) await inTime(tab.waitForLoadState("networkidle", { timeout: SOFT_WAIT_MS }));
  if (!selector) return undefined;
  const fullWait = settings.PLAYWRIGHT_WAIT_TIMEOUT * 1000;
  const softWait = Math.min(fullWait, SOFT_WAIT_MS);
  const matches = tab.locator(selector.forBrowser);
  if (await inTime(matches.first().waitFor({ state: "attached", timeout: needsSelector ? fullWait : softWait }))) {
    // The element may be an empty placeholder that is about to be filled, or a marker that never shows.
    await inTime(matches.filter({ visible: true }).first().waitFor({ timeout: softWait }));
    return undefined;
  }
  const message = `PLAYWRIGHT_WAIT_SELECTOR "${selector.source}" did not appear within ${settings.PLAYWRIGHT_WAIT_TIMEOUT} s`;
  return needsSelector ? { code: "render_timeout", message } : undefined;
}

/** A page may post a form whose reply is still on its way when the wait ends. That reply is owed a wait of its own. */
async function awaitLastDocument(
  tab: Page,
  traffic: Traffic,
  settings: Settings,
  needsSelector: boolean,
): Promise<Reason | undefined> {
  for (;;) {
    const failure = await awaitContent(tab, settings, needsSelector);
    if (!traffic.awaitsDocument) return failure;
    const { document } = traffic;
    await whenResponsive(tab);
    if (traffic.document === document) return failure;
  }
}

/** The most that `settle` should take. */
export function settlingMs(settings: Settings): number {
  const scrolling = settings.INFINITE_SCROLL ? settings.MAX_SCROLLS * (settings.SCROLL_DELAY + SCROLL_SECONDS) : 0;
  const waiting = settings.PLAYWRIGHT_WAIT_SELECTOR ? settings.PLAYWRIGHT_WAIT_TIMEOUT : 0;
  return (waiting + settings.PLAYWRIGHT_DELAY + scrolling) * 1000 + SOFT_WAIT_MS * 2 + clicksMs(settings);
}

/** An expression for the page. It counts elements, since a list may grow within a box of fixed height. */
const PAGE_SIZE = 'document.getElementsByTagName("*").length';

/** True if the last scroll that `MAX_SCROLLS` allows still brought more. */
async function scrollThrough(
  tab: Page,
  { MAX_SCROLLS, SCROLL_DELAY }: Settings,
  signal: AbortSignal,
): Promise<boolean> {
  let sizeBefore = 0;
  for (let scrolls = 0; scrolls < MAX_SCROLLS; scrolls++) {
    sizeBefore = await tab.evaluate<number>(PAGE_SIZE);
    await tab.evaluate(() =>
      window.scrollTo({
        top: document.documentElement.scrollHeight + (document.body?.scrollHeight ?? 0),
        behavior: "instant",
      }),
    );
    await sleep(SCROLL_DELAY * 1000, undefined, { signal });
  }
  return (await tab.evaluate<number>(PAGE_SIZE)) > sizeBefore;
}

export interface Settled {
  failure?: Reason | undefined;
  /** `MAX_CLICKS` or `MAX_SCROLLS` was reached while the page still grew. */
  mayHaveMore?: boolean;
}

/** Without `needsSelector`, as for a listing that lacks the articles' wait selector, the wait is short and cannot fail. */
export async function settle(
  tab: Page,
  traffic: Traffic,
  settings: Settings,
  needsSelector: boolean,
  signal: AbortSignal,
): Promise<Settled> {
  const failure = await awaitLastDocument(tab, traffic, settings, needsSelector);
  if (failure) return { failure };
  if (settings.PLAYWRIGHT_DELAY > 0) await sleep(settings.PLAYWRIGHT_DELAY * 1000, undefined, { signal });
  const wantsClicks = await clickThrough(tab, settings, signal);
  const wantsScrolls = settings.INFINITE_SCROLL && (await scrollThrough(tab, settings, signal));
  return wantsClicks || wantsScrolls ? { mayHaveMore: true } : {};
}
