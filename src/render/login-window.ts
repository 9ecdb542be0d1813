// A browser that the user drives, to log in by hand.
import type { Browser, BrowserContext } from "playwright-core";
import { messageOf, ScrapaiError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Login } from "../net/login.ts";
import type { NetOptions } from "../net/options.ts";
import { launchBrowser, newContext } from "./browser.ts";
import type { BrowserSetup } from "./find-browser.ts";
import { Gate } from "./gate.ts";

export interface LoginWindow {
  /** Gives the cookies and the local storage as they are now. @throws ScrapaiError if the user has closed the browser */
  save(): Promise<Login>;
  close(): Promise<void>;
}

function checkDisplay({ DISPLAY, WAYLAND_DISPLAY }: BrowserSetup["env"]): void {
  if (process.platform !== "linux" || DISPLAY || WAYLAND_DISPLAY) return;
  throw new ScrapaiError(
    "no_display",
    "there is no display to show a browser on. Log in on a desktop and copy the saved file here, or add --headless for a link that logs in by itself.",
  );
}

async function show(context: BrowserContext, url: string): Promise<void> {
  const tab = await context.newPage();
  try {
    await tab.goto(url);
  } catch (error) {
    const cause = /net::(\w+)/.exec(messageOf(error))?.[1] ?? "no answer";
    // A login link holds a secret, so only its host is named.
    throw new ScrapaiError("network", `${new URL(url).host} could not be opened (${cause}).`);
  }
}

async function loginOf(context: BrowserContext): Promise<Login> {
  try {
    return await context.storageState();
  } catch {
    throw new ScrapaiError(
      "browser_closed",
      "the browser was closed before the login was saved. Leave it open until you have pressed Enter.",
    );
  }
}

/** Shows the page. The caller closes the window, unless this throws. */
export async function openLoginWindow(
  { url, headless }: { url: string; headless: boolean },
  setup: BrowserSetup,
  net: NetOptions,
  log: Log,
): Promise<LoginWindow> {
  if (!headless) checkDisplay(setup.env);
  const gate = new Gate(net.addresses, net.proxy);
  let browser: Browser | undefined;
  const close = async () => {
    try {
      await browser?.close();
    } finally {
      gate.close();
    }
  };
  try {
    const gateUrl = await gate.open();
    browser = await launchBrowser(setup, gateUrl, log, headless);
    const context = await newContext(browser, { gate: gateUrl, userAgent: net.userAgent, login: undefined });
    await show(context, url);
    return { save: () => loginOf(context), close };
  } catch (error) {
    await close();
    throw error;
  }
}
