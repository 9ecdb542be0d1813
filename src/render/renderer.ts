import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Browser, BrowserContext } from "playwright-core";
import { messageOf, PageError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { hostOf } from "../core/urls.ts";
import type { NetOptions } from "../net/options.ts";
import { launchBrowser, newContext } from "./browser.ts";
import { Gate } from "./gate.ts";
import { IdleTabs } from "./idle-tabs.ts";
import { crashed, type Rendered, type RenderJob, renderInTab } from "./tab.ts";

/** Tabs mostly wait, but each is a process of 50 MB or more. */
export const MAX_TABS = Math.min(16, Math.max(4, availableParallelism() * 3));

interface Session {
  browser: Browser;
  /** Shared by the tabs, so that they share cookies and the cache. Absent when cookies are off. */
  context: BrowserContext | undefined;
  idle: IdleTabs;
}

/** One browser for a whole crawl, started on first use and replaced if it dies. */
export class Renderer {
  readonly #net: NetOptions;
  readonly #browserPath: string | undefined;
  readonly #log: Log;
  readonly #gate: Gate;
  #session: Promise<Session> | undefined;
  readonly #tabs = pLimit(MAX_TABS);

  constructor(net: NetOptions, browserPath: string | undefined, log: Log) {
    this.#net = net;
    this.#browserPath = browserPath;
    this.#log = log;
    this.#gate = new Gate(net.isNamed, net.proxy);
  }

  /** @throws PageError if there is no browser */
  async start(): Promise<void> {
    await this.#open();
  }

  /** @throws PageError, or the signal's reason */
  render(job: RenderJob): Promise<Rendered> {
    return this.#tabs(async () => {
      job.signal?.throwIfAborted();
      return this.#renderIn(await this.#open(), job);
    });
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.then(({ browser }) => browser.close()).catch(() => {});
    this.#gate.close();
  }

  #open(): Promise<Session> {
    this.#session ??= this.#launch();
    return this.#session;
  }

  async #launch(): Promise<Session> {
    const browser = await launchBrowser(this.#browserPath, await this.#gate.open(), this.#log);
    browser.on("disconnected", () => {
      if (this.#session) this.#log("warning", "The browser died; starting another.");
      this.#session = undefined;
    });
    const context = this.#net.cookies ? newContext(browser, this.#net.userAgent, this.#net.login) : undefined;
    return { browser, idle: new IdleTabs(), context: await context?.catch(() => Promise.reject(crashed())) };
  }

  async #renderIn({ browser, context: shared, idle }: Session, job: RenderJob): Promise<Rendered> {
    let opened: { close(): Promise<void> } | undefined;
    let onDeath = () => {};
    // Playwright leaves some calls pending for ever when the browser is killed under them.
    const death = new Promise<never>((_resolve, reject) => {
      onDeath = () => reject(crashed());
    });
    const work = async () => {
      const context =
        (!job.login && shared) || (await newContext(browser, this.#net.userAgent, job.login ?? this.#net.login));
      if (context !== shared) opened = context;
      if (job.cookies?.length)
        await context
          .addCookies(job.cookies.map((cookie) => ({ ...cookie, url: new URL(job.url).origin })))
          .catch(() => {});
      const tab = await (context === shared ? idle : new IdleTabs()).take(context);
      opened ??= tab;
      job.signal?.throwIfAborted();
      const rendered = await renderInTab(tab, this.#net, job);
      const isSound = rendered.rendering?.html !== undefined && !rendered.rendering.failure;
      if (opened === tab && isSound) opened = { close: () => idle.giveBack(tab) };
      return rendered;
    };
    browser.on("disconnected", onDeath);
    try {
      return await Promise.race([work(), death]);
    } catch (error) {
      job.signal?.throwIfAborted();
      throw this.#explain(error, job.url);
    } finally {
      await Promise.race([opened?.close(), death]).catch(() => {});
      browser.off("disconnected", onDeath);
    }
  }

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
