import type { Page } from "playwright-core";
import { messageOf, PageError } from "../core/errors.ts";
import type { Reason } from "../core/outcomes.ts";
import type { Login } from "../net/login.ts";
import type { NetOptions } from "../net/options.ts";
import { type Reply, tooLarge } from "../net/reply.ts";
import type { Spider } from "../spider/spider.ts";
import type { Guard } from "./guard.ts";
import { clickingMs, type Pagination, paginate } from "./paginate.ts";
import { readHtml } from "./read-html.ts";
import { type Settled, settle, settlingMs } from "./settle.ts";
import { Traffic } from "./traffic.ts";
import { Watchdog } from "./watchdog.ts";

export interface RenderJob {
  url: string;
  settings: Spider["settings"];
  /** The page, if it has been fetched already. */
  fetched?: Reply | undefined;
  cookies?: { name: string; value: string }[];
  needsSelector: boolean;
  pagination?: Pagination | undefined;
  /** Instead of the crawl's own. */
  login?: Login | undefined;
  /** Take a picture of this many screens; 0 is the whole page. */
  screenshotScreens?: number | undefined;
  /** The size of the screen. The tab keeps it, so this is for a renderer whose pages all have the same. */
  viewport?: { width: number; height: number } | undefined;
  /** Absent for a page that the user asks for by its address, for which robots.txt is not consulted. */
  guard?: Guard | undefined;
  signal?: AbortSignal | undefined;
  /** Called when the request for the page goes out. */
  onSent?: () => void;
}

/** After a failed wait it has both `html` and `failure`, since the page's links are still of use. */
export interface Rendering extends Settled {
  html?: string | undefined;
}

export interface Rendered {
  reply: Reply;
  /** Absent when the reply is a redirect, an error or not a page. */
  rendering?: Rendering;
  screenshot?: Buffer | undefined;
}

async function screenshotOf(tab: Page, screens: number): Promise<Buffer> {
  const { width = 0, height = 0 } = tab.viewportSize() ?? {};
  return tab.screenshot({
    fullPage: true,
    ...(screens > 0 && { clip: { x: 0, y: 0, width, height: height * screens } }),
  });
}

export const crashed = () =>
  new PageError("browser_crashed", "the browser died while rendering the page", { transient: true });

/** Loads one page in a blank tab, which stays the caller's. */
export async function renderInTab(tab: Page, net: NetOptions, job: RenderJob): Promise<Rendered> {
  const { url, settings, fetched, screenshotScreens, pagination, onSent = () => {} } = job;
  const waitMs = settings.PLAYWRIGHT_WAIT_TIMEOUT * 1000;
  const pages = pagination?.listing.max_pages ?? 0;
  const owedMs = settlingMs(settings) + (pagination ? pages * (waitMs + clickingMs(pagination)) : 0);
  const traffic = new Traffic(net, {
    url,
    fetched,
    defaultCharset: settings.DEFAULT_CHARSET,
    loadsMedia: screenshotScreens !== undefined,
    guard: job.guard,
    signal: job.signal,
    onSent,
    moreReloads: pages,
  });
  const watchdog = new Watchdog(tab, traffic, net.timeoutMs);
  const over = new AbortController();
  const failed = (error: unknown, failure: Reason): Rendered => {
    if (!traffic.document) throw error;
    return { reply: traffic.document, rendering: { failure } };
  };

  const capture = async (): Promise<Rendered> => {
    const settled = await settle(tab, traffic, settings, job.needsSelector, over.signal);
    if (pagination) await paginate({ tab, traffic, settings, signal: over.signal }, pagination);
    const html = await readHtml(tab, url, over.signal);
    if (html.length > net.maxBytes) throw tooLarge(net.maxBytes);
    const screenshot = screenshotScreens === undefined ? undefined : await screenshotOf(tab, screenshotScreens);
    return { reply: traffic.document as Reply, rendering: { html, ...settled }, screenshot };
  };
  const load = async (): Promise<Rendered> => {
    if (job.viewport) await tab.setViewportSize(job.viewport);
    await traffic.attach(tab);
    try {
      // Not `goto`'s own wait for the load, which fails when the page reloads itself.
      await tab.goto(url, { waitUntil: "commit", timeout: 0 });
      await tab.waitForLoadState("domcontentloaded", { timeout: 0 });
      watchdog.loaded(owedMs);
      return await capture();
    } catch (error) {
      if (error instanceof PageError || tab.isClosed()) throw error;
      if (/crashed|has been closed/.test(messageOf(error))) throw crashed();
      return failed(error, { code: "render_failed", message: messageOf(error).split("\n")[0] ?? "" });
    }
  };
  const interrupted = new Promise<never>((_resolve, reject) => {
    const onLoss = () => reject(crashed());
    tab.on("crash", onLoss).on("close", onLoss);
    over.signal.addEventListener("abort", () => tab.off("crash", onLoss).off("close", onLoss));
    job.signal?.addEventListener("abort", () => reject(job.signal?.reason), { signal: over.signal });
  });

  try {
    const expired = watchdog.expiry(over.signal).then((failure) => failed(crashed(), failure));
    return await Promise.race([traffic.ended.then((reply) => ({ reply })), interrupted, expired, load()]);
  } finally {
    traffic.detach(tab);
    over.abort();
  }
}
