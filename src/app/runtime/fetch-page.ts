// One page that the user asks for by its address. As with a browser, robots.txt is not consulted, unless a caller
// asks: that is a program, and may ask for a whole site page by page.
// The request keeps the host's pace with the runtime's other work.

import { PageError } from "../../core/errors.ts";
import { type Log, silent } from "../../core/log.ts";
import { withoutFragment } from "../../core/urls.ts";
import { Fetcher } from "../../crawl/visit/fetcher.ts";
import { Gatekeeper } from "../../crawl/visit/gatekeeper.ts";
import { PauseKeeper } from "../../crawl/visit/pause-keeper.ts";
import { Page } from "../../html/page.ts";
import { contentType, isHtml, isSuccess, redirectTarget, statusReason, whyNotHtml } from "../../net/reply.ts";
import type { Guard } from "../../render/guard.ts";
import type { Rendered, RenderJob } from "../../render/tab.ts";
import type { Spider } from "../../spider/spider.ts";
import { HOST_PACES } from "./host-paces.ts";
import { machineFor } from "./machine.ts";
import { PAGE_POOL } from "./page-pool.ts";
import { followStoredPauses, storePause } from "./pause-record.ts";
import type { Runtime } from "./runtime.ts";

interface PageOptions extends Pick<RenderJob, "screenshotScreens" | "login" | "signal"> {
  runtime: Runtime;
}

export async function withFetcher<T>(
  runtime: Runtime,
  spider: Spider,
  log: Log,
  work: (fetcher: Fetcher) => Promise<T>,
): Promise<T> {
  const fetcher = new Fetcher(spider, machineFor(runtime, spider), log);
  try {
    // One page needs no database, unless the runtime knows of a pause that another process may have lifted since.
    if (runtime.use(HOST_PACES).hasPauses) await followStoredPauses(runtime, log);
    return await work(fetcher);
  } finally {
    await fetcher.close();
  }
}

const NEVER = new AbortController().signal;

/** Undefined for the operator. */
function robotsGuardOf(fetcher: Fetcher, spider: Spider, { runtime, signal = NEVER }: PageOptions): Guard | undefined {
  if (!fetcher.net.caller) return undefined;
  const store = (host: string, until: number) => storePause(runtime, silent, host, until);
  const pauses = new PauseKeeper(fetcher.net.throttles, store, silent);
  // Somebody waits for the page, so a robots.txt that fails is not tried again.
  const impatient = { ...spider, settings: { ...spider.settings, RETRY_ENABLED: false } };
  return new Gatekeeper({ spider: impatient, fetcher, pauses, signal, log: silent }).guard;
}

async function follow(
  fetcher: Fetcher,
  spider: Spider,
  start: string,
  { runtime, ...options }: PageOptions,
): Promise<Rendered & { page: Page }> {
  const pages = runtime.use(PAGE_POOL);
  const guard = robotsGuardOf(fetcher, spider, { runtime, ...options });
  let url = start;
  for (let redirects = 0; redirects <= spider.settings.REDIRECT_MAX_TIMES; redirects++) {
    await guard?.(url);
    const fetched = await fetcher.fetch(withoutFragment(url), { needsSelector: true, guard, ...options });
    const { reply } = fetched;
    const target = redirectTarget(reply);
    if (target) {
      url = target.href;
      continue;
    }
    if (!isSuccess(reply.status)) throw PageError.from(statusReason(reply.status));
    const { charset } = contentType(reply.headers);
    const page = Page.decode({ ...reply, charset }, spider.settings.DEFAULT_CHARSET);
    const refreshTarget = await pages.run("refreshTarget", page, spider, options.signal);
    if (refreshTarget !== undefined) url = refreshTarget;
    else if (isHtml(reply)) return { ...fetched, page };
    else throw new PageError("not_html", whyNotHtml(reply));
  }
  throw new PageError("too_many_redirects", `more than ${spider.settings.REDIRECT_MAX_TIMES} redirects in a row`);
}

/** Follows redirects to any public host. `page` is the HTML as it was fetched. @throws PageError that names the URL */
export async function fetchPage(
  fetcher: Fetcher,
  spider: Spider,
  url: string,
  options: PageOptions,
): Promise<Rendered & { page: Page }> {
  try {
    return await follow(fetcher, spider, url, options);
  } catch (error) {
    if (!(error instanceof PageError)) throw error;
    throw PageError.from({ ...error.reason, message: `${url}: ${error.message}` });
  }
}
