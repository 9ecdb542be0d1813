import pLimit from "p-limit";
import type { Browser, BrowserContext, Page } from "playwright-core";
import { messageOf, PageError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { hostOf } from "../core/urls.ts";
import type { Login } from "../net/login.ts";
import type { NetOptions } from "../net/options.ts";
import { newContext } from "./browser.ts";
import type { BrowserSetup } from "./find-browser.ts";
import { Gate } from "./gate.ts";
import { IdleTabs, newTab } from "./idle-tabs.ts";
import { type BorrowedBrowser, MAX_TABS, type SharedBrowser } from "./shared-browser.ts";
import { crashed, type Rendered, type RenderJob, renderInTab } from "./tab.ts";

/** How a renderer gets a browser. */
export interface BrowserAccess extends BrowserSetup {
  sharedBrowser: SharedBrowser;
}

interface RenderingBrowser extends BorrowedBrowser {
  /** Shared by the tabs, so that they share cookies and the cache. Absent when cookies are off. */
  commonContext: BrowserContext | undefined;
  idle: IdleTabs;
  onDeath(): void;
}

interface LentTab {
  tab: Page;
  /** `isSound` if its page was rendered without any trouble. */
  giveBack(isSound: boolean): Promise<void>;
}

/** Renders one spider's pages, apart from every other's. It gets its browser on first use, and again if that dies. */
export class Renderer {
  readonly #net: NetOptions;
  readonly #access: BrowserAccess;
  readonly #log: Log;
  readonly #gate: Gate;
  readonly #tabs = pLimit(MAX_TABS);
  readonly #contexts = new Set<BrowserContext>();
  #session: Promise<RenderingBrowser> | undefined;
  #isClosed = false;

  constructor(net: NetOptions, access: BrowserAccess, log: Log) {
    this.#net = net;
    this.#access = access;
    this.#log = log;
    this.#gate = new Gate(net.addresses, net.proxy);
  }

  /** @throws PageError if there is no browser */
  async start(): Promise<void> {
    await this.#open();
  }

  /** @throws PageError, or the signal's reason */
  render(job: RenderJob): Promise<Rendered> {
    const render = async () => {
      job.signal?.throwIfAborted();
      return this.#renderIn(await this.#open(), job);
    };
    const inTab = () => this.#tabs(() => this.#access.sharedBrowser.tabs(render));
    // A page that has been fetched already is not asked for again.
    if (job.fetched) return inTab();
    return this.#net.throttles.of(new URL(job.url).host).withConnection(job.signal, inTab);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const opening = this.#session;
    this.#session = undefined;
    const session = await opening?.catch(() => undefined);
    session?.browser.off("disconnected", session.onDeath);
    // The contexts go first, since another spider's gate may get this one's port.
    await session?.giveBack(this.#contexts).catch(() => {});
    this.#gate.close();
  }

  async #open(): Promise<RenderingBrowser> {
    if (this.#isClosed) throw closed();
    this.#session ??= this.#borrow();
    return this.#session;
  }

  async #borrow(): Promise<RenderingBrowser> {
    const { browser, giveBack } = await this.#access.sharedBrowser.borrow(this.#access, this.#log);
    const onDeath = () => {
      this.#log("warning", "The browser died; starting another.");
      this.#session = undefined;
    };
    browser.on("disconnected", onDeath);
    try {
      const commonContext = this.#net.cookies ? await this.#newContext(browser, this.#net.login) : undefined;
      return { browser, giveBack, commonContext, idle: new IdleTabs(), onDeath };
    } catch {
      browser.off("disconnected", onDeath);
      this.#session = undefined;
      await giveBack([]).catch(() => {});
      throw crashed();
    }
  }

  async #newContext(browser: Browser, login: Login | undefined): Promise<BrowserContext> {
    const context = await newContext(browser, { gate: await this.#gate.open(), userAgent: this.#net.userAgent, login });
    this.#contexts.add(context);
    return context.on("close", () => this.#contexts.delete(context));
  }

  /** A tab in the common context, which the next page may use again. */
  async #commonTab(context: BrowserContext, idle: IdleTabs): Promise<LentTab> {
    const tab = await idle.take(context);
    return { tab, giveBack: (isSound) => (isSound ? idle.giveBack(tab) : tab.close()) };
  }

  /** A tab in a context of its own, for a page that is to share no cookies. */
  async #privateTab(browser: Browser, login: Login | undefined): Promise<LentTab> {
    const context = await this.#newContext(browser, login);
    try {
      return { tab: await newTab(context), giveBack: () => context.close() };
    } catch (error) {
      await context.close();
      throw error;
    }
  }

  async #renderInTab({ browser, commonContext, idle }: RenderingBrowser, job: RenderJob): Promise<Rendered> {
    const { tab, giveBack } = await (commonContext && !job.login
      ? this.#commonTab(commonContext, idle)
      : this.#privateTab(browser, job.login ?? this.#net.login));
    let isSound = false;
    try {
      await addCookies(tab.context(), job);
      job.signal?.throwIfAborted();
      if (this.#isClosed) throw closed();
      const rendered = await renderInTab(tab, this.#net, job);
      isSound = rendered.rendering?.html !== undefined && !rendered.rendering.failure;
      return rendered;
    } finally {
      await giveBack(isSound).catch(() => {});
    }
  }

  async #renderIn(session: RenderingBrowser, job: RenderJob): Promise<Rendered> {
    const { browser } = session;
    let onDeath = () => {};
    // Playwright leaves some calls pending for ever when the browser is killed under them.
    const death = new Promise<never>((_resolve, reject) => {
      onDeath = () => reject(crashed());
    });
    browser.on("disconnected", onDeath);
    try {
      return await Promise.race([this.#renderInTab(session, job), death]);
    } catch (error) {
      job.signal?.throwIfAborted();
      throw this.#explain(error, job.url);
    } finally {
      browser.off("disconnected", onDeath);
    }
  }

  /** Playwright's errors have no code, so their text is all there is to go by. */
  #explain(error: unknown, url: string): PageError {
    if (error instanceof PageError) return error;
    const code = /net::(ERR_\w+)/.exec(messageOf(error))?.[1];
    if (code === undefined) {
      // A broken body fails the read of it; anything else without a network code is the browser's own failure.
      const isBody = /IO\.read|takeResponseBody/.test(messageOf(error));
      return isBody ? new PageError("network", "the reply broke off", { transient: true }) : crashed();
    }
    if (/^ERR_(?:CERT|SSL)/.test(code)) return new PageError("tls", `TLS failed: ${code}`);
    const atGate = code.startsWith("ERR_SOCKS") ? this.#gate.lastFailure(hostOf(new URL(url))) : undefined;
    return atGate ?? new PageError("network", `the browser could not load it (${code})`, { transient: true });
  }
}

const closed = () => new PageError("render_failed", "the work ended before the page was rendered");

/** The browser may refuse a cookie that the HTTP client took, and the page is then rendered without. */
async function addCookies(context: BrowserContext, { cookies = [], url }: RenderJob): Promise<void> {
  if (cookies.length === 0) return;
  await context.addCookies(cookies.map((cookie) => ({ ...cookie, url: new URL(url).origin }))).catch(() => {});
}
