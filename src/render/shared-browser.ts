// One Chromium for all the work of a runtime. Each piece of work has contexts of its own in it, and a context has its own
// cookies, cache, connections and proxy. That proxy is the work's gate, so every spider keeps its own address checks.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Browser, BrowserContext } from "playwright-core";
import type { Log } from "../core/log.ts";
import { launchBrowser } from "./browser.ts";
import type { BrowserSetup } from "./find-browser.ts";

/** For one piece of work. Tabs mostly wait, but each is a process of 50 MB or more. */
export const MAX_TABS = Math.min(16, Math.max(4, availableParallelism() * 3));
/** More than one crawl's share, so that tabs which wait for one slow site do not hold up the others. */
const MAX_TABS_IN_ALL = MAX_TABS * 4;

export interface BorrowedBrowser {
  browser: Browser;
  /** Closes the borrower's contexts, or the whole browser if nobody else is using it. */
  giveBack(contexts: Iterable<BrowserContext>): Promise<void>;
}

interface Launch {
  browser: Promise<Browser>;
  borrowers: number;
}

/** Whatever Chromium asks for outside a context belongs to no spider, so its own proxy hangs up on everything. */
async function launchBehindDeadEnd(setup: BrowserSetup, log: Log): Promise<Browser> {
  const deadEnd = createServer((socket) => socket.destroy());
  await once(deadEnd.listen(0, "127.0.0.1").unref(), "listening");
  try {
    const browser = await launchBrowser(setup, `socks5://127.0.0.1:${(deadEnd.address() as AddressInfo).port}`, log);
    return browser.on("disconnected", () => deadEnd.close());
  } catch (error) {
    deadEnd.close();
    throw error;
  }
}

/** Playwright leaves some calls pending for ever when the browser is killed under them. */
function closeContexts(browser: Browser, contexts: Iterable<BrowserContext>): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      browser.off("disconnected", done);
      resolve();
    };
    browser.on("disconnected", done);
    Promise.allSettled(Array.from(contexts, (context) => context.close())).then(done);
  });
}

/** It is started by its first borrower and closed by its last. After its death, the next borrower starts another. */
export class SharedBrowser {
  readonly tabs = pLimit(MAX_TABS_IN_ALL);
  #launch: Launch | undefined;

  /** @throws PageError if there is no browser */
  async borrow(setup: BrowserSetup, log: Log): Promise<BorrowedBrowser> {
    this.#launch ??= this.#start(setup, log);
    const launch = this.#launch;
    launch.borrowers++;
    const browser = await launch.browser;
    const giveBack = (contexts: Iterable<BrowserContext>) => {
      launch.borrowers--;
      if (launch.borrowers > 0) return closeContexts(browser, contexts);
      this.#forget(launch);
      return browser.close();
    };
    return { browser, giveBack };
  }

  #start(setup: BrowserSetup, log: Log): Launch {
    const launch = { browser: launchBehindDeadEnd(setup, log), borrowers: 0 };
    const forget = () => this.#forget(launch);
    launch.browser.then((browser) => browser.on("disconnected", forget), forget);
    return launch;
  }

  #forget(launch: Launch): void {
    if (this.#launch === launch) this.#launch = undefined;
  }
}
