// Keeps the browser open between scrapes. It would close with each one's context, and starting it takes longer than a page does.
import type { Log } from "../../core/log.ts";
import type { Machine } from "../../crawl/visit/fetcher.ts";
import type { BorrowedBrowser } from "../../render/shared-browser.ts";
import type { Resource } from "../runtime/runtime.ts";

const IDLE_MS = 60_000;

class WarmBrowser {
  #borrowed: Promise<BorrowedBrowser | undefined> | undefined;
  #idle: NodeJS.Timeout | undefined;

  /** A browser that cannot be started is for the rendering to report. */
  keep(machine: Machine, log: Log): void {
    const earlier = this.#borrowed;
    // It is borrowed anew each time, since the earlier one may have died.
    this.#borrowed = machine.sharedBrowser.borrow(machine, log).catch(() => undefined);
    giveBack(earlier);
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.release(), IDLE_MS).unref();
  }

  release(): Promise<void> {
    const borrowed = this.#borrowed;
    this.#borrowed = undefined;
    clearTimeout(this.#idle);
    return giveBack(borrowed);
  }
}

async function giveBack(borrowed: Promise<BorrowedBrowser | undefined> | undefined): Promise<void> {
  await (await borrowed)?.giveBack([]).catch(() => {});
}

export const WARM_BROWSER: Resource<WarmBrowser> = { open: () => new WarmBrowser(), close: (warm) => warm.release() };
