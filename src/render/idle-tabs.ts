// Keeps tabs for the next page, since opening one starts a process.
import type { BrowserContext, Page } from "playwright-core";

/** A process that lives on collects what its pages leak. */
const MAX_USES = 12;
const BLANKING_MS = 2000;

/** The page leaves by itself, which keeps its process, and takes along what only its tab remembers. */
const LEAVE = `window.name = ""; sessionStorage.clear(); setTimeout(() => location.replace("about:blank"))`;

export async function newTab(context: BrowserContext): Promise<Page> {
  const tab = await context.newPage();
  tab.on("popup", (popup) => popup.close().catch(() => {}));
  tab.on("crash", () => tab.close().catch(() => {}));
  return tab;
}

export class IdleTabs {
  readonly #idle: Page[] = [];
  readonly #uses = new WeakMap<Page, number>();

  async take(context: BrowserContext): Promise<Page> {
    for (let tab = this.#idle.pop(); tab; tab = this.#idle.pop()) if (!tab.isClosed()) return tab;
    return newTab(context);
  }

  /** Closes it unless its page leaves promptly. */
  async giveBack(tab: Page): Promise<void> {
    const uses = (this.#uses.get(tab) ?? 0) + 1;
    this.#uses.set(tab, uses);
    if (uses >= MAX_USES) return tab.close();
    try {
      await Promise.all([tab.waitForURL("about:blank", { timeout: BLANKING_MS }), tab.evaluate(LEAVE)]);
      this.#idle.push(tab);
    } catch {
      await tab.close();
    }
  }
}
