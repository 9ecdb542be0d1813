import type { Browser, BrowserContext } from "playwright-core";
import { messageOf, PageError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Login } from "../net/login.ts";
import { type BrowserSetup, findBrowser, HOW_TO_INSTALL } from "./find-browser.ts";

const VIEWPORT = { width: 1280, height: 800 };

/** Chromium reads only the last `--disable-features`, so ours must repeat Playwright's. A test compares them. */
const PLAYWRIGHTS_FEATURES = `AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose
  HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding
  SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin ThirdPartyStoragePartitioning PreconnectToSearch
  msEdgeUpdateLaunchServicesPreferredVersion msForceBrowserSignIn`;
/** An address bar that nobody sees, and processes and frames made in advance, take a third of a page's time. */
const COSTLY_FEATURES =
  "InitialWebUI RenderDocument SpareRendererForSitePerProcess WebUIOmniboxAimPopup WebUIOmniboxPopup";
export const FEWER_FEATURES = `--disable-features=${`${PLAYWRIGHTS_FEATURES} ${COSTLY_FEATURES}`.split(/\s+/)}`;

/** Chromium would otherwise reach loopback and link-local addresses without the proxy. */
const BYPASS_NOTHING = "<-loopback>";

const FLAGS = [
  FEWER_FEATURES,
  `--proxy-bypass-list=${BYPASS_NOTHING}`,
  // The proxy carries no UDP, so none may be sent.
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
];

/** Starts Chromium behind the proxy, in its sandbox where the system allows one. */
export async function launchBrowser(setup: BrowserSetup, proxy: string, log: Log, headless = true): Promise<Browser> {
  const executablePath = await findBrowser(setup);
  const { chromium } = await import("playwright-core");
  const launch = (chromiumSandbox: boolean) =>
    // The crawl decides what a signal means, and closes the browser itself.
    chromium.launch({
      executablePath,
      headless,
      chromiumSandbox,
      args: [...FLAGS, ...(headless ? ["--block-new-web-contents"] : []), `--proxy-server=${proxy}`],
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  try {
    if (process.getuid?.() === 0) return await launch(false);
    return await launch(true).catch(async () => {
      const browser = await launch(false);
      log("warning", "Chromium's sandbox does not work on this system, so pages are rendered without it.");
      return browser;
    });
  } catch (error) {
    const fault = setup.hidesPaths
      ? "the server's browser did not start"
      : `${executablePath} did not start (${messageOf(error).split("\n")[0]})`;
    throw new PageError("no_browser", `${fault}. ${HOW_TO_INSTALL}`);
  }
}

export interface ContextOptions {
  /** The URL of the gate through which it makes every connection. */
  gate: string;
  userAgent: string;
  login: Login | undefined;
}

export function newContext(browser: Browser, { gate, userAgent, login }: ContextOptions): Promise<BrowserContext> {
  return browser.newContext({
    proxy: { server: gate, bypass: BYPASS_NOTHING },
    userAgent,
    viewport: VIEWPORT,
    serviceWorkers: "block",
    acceptDownloads: false,
    ...(login && { storageState: login }),
  });
}
