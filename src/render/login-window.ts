import { messageOf, ScrapaiError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Login } from "../net/login.ts";
import type { NetOptions } from "../net/options.ts";
import { launchBrowser, newContext } from "./browser.ts";
import { Gate } from "./gate.ts";

export interface LoginWindow {
  url: string;
  browserPath: string | undefined;
  headless: boolean;
  /** Resolves when the user says that they have logged in. */
  whenDone(): Promise<void>;
}

/** Shows the page in a browser that the user drives, and gives its cookies and local storage afterwards. */
export async function loginByHand(
  { url, browserPath, headless, whenDone }: LoginWindow,
  net: NetOptions,
  log: Log,
): Promise<Login> {
  if (!headless && process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new ScrapaiError(
      "no_display",
      "there is no display to show a browser on. Log in on a desktop and copy the saved file here, or add --headless for a link that logs in by itself.",
    );
  }
  const gate = new Gate(net.isNamed, net.proxy);
  try {
    const browser = await launchBrowser(browserPath, await gate.open(), log, headless);
    try {
      const context = await newContext(browser, net.userAgent, undefined);
      const tab = await context.newPage();
      await tab.goto(url).catch((error) => {
        // A login link holds a secret, so only its host is named.
        throw new ScrapaiError(
          "network",
          `${new URL(url).host} could not be opened (${/net::(\w+)/.exec(messageOf(error))?.[1] ?? "no answer"}).`,
        );
      });
      await whenDone();
      return await context.storageState().catch(() => {
        throw new ScrapaiError(
          "browser_closed",
          "the browser was closed before the login was saved. Leave it open until you have pressed Enter.",
        );
      });
    } finally {
      await browser.close();
    }
  } finally {
    gate.close();
  }
}
