import { setTimeout as sleep } from "node:timers/promises";
import type { Page as Tab } from "playwright-core";
import type { Settings } from "../spider/settings.ts";
import { inTime } from "./waiting.ts";

const CLICK_TIMEOUT_MS = 3000;
/** A slow server's answer gets this long, beyond `SCROLL_DELAY`, to change the page. */
const PATIENCE_MS = 3000;
const POLL_MS = 100;

export const clicksMs = ({ PLAYWRIGHT_CLICK, MAX_CLICKS, SCROLL_DELAY }: Settings) =>
  PLAYWRIGHT_CLICK.length * (MAX_CLICKS + 1) * (SCROLL_DELAY * 1000 + CLICK_TIMEOUT_MS + PATIENCE_MS);

/** An expression for the page. Text that is hidden does not count, since a click may only unfold it. */
const SHOWN_CHARS = "document.body.innerText.length";

/** Clicks each selector in turn, for as long as it is there and brings more text. True if `MAX_CLICKS` cut that short. */
export async function clickThrough(
  tab: Tab,
  { PLAYWRIGHT_CLICK, MAX_CLICKS, SCROLL_DELAY }: Settings,
  signal: AbortSignal,
): Promise<boolean> {
  let wasCutShort = false;
  for (const selector of PLAYWRIGHT_CLICK) {
    const button = tab.locator(selector.forBrowser).filter({ visible: true }).first();
    // Not waitForFunction, which a page's Content-Security-Policy can forbid.
    const awaitChange = async (before: number) => {
      for (
        let waited = 0;
        waited < PATIENCE_MS && (await tab.evaluate<number>(SHOWN_CHARS)) === before;
        waited += POLL_MS
      )
        await sleep(POLL_MS, undefined, { signal });
    };
    const isThere = async () => (await button.count()) > 0 && !(await button.isDisabled());
    const click = async () => {
      const before = await tab.evaluate<number>(SHOWN_CHARS);
      // A banner may cover the button.
      if (!(await inTime(button.click({ timeout: CLICK_TIMEOUT_MS }))))
        await inTime(button.dispatchEvent("click", {}, { timeout: CLICK_TIMEOUT_MS }));
      await awaitChange(before);
      await sleep(SCROLL_DELAY * 1000, undefined, { signal });
      return (await tab.evaluate<number>(SHOWN_CHARS)) - before;
    };
    for (let clicks = 0; await isThere(); clicks++) {
      if (clicks === MAX_CLICKS) {
        wasCutShort = true;
        break;
      }
      const gained = await click();
      // "Show more" has turned into "show less".
      if (gained < 0 && clicks > 0 && (await isThere())) await click();
      if (gained <= 0) break;
    }
  }
  return wasCutShort;
}
