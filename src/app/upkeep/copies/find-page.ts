// The page at an address, as a spider sees it: the one that it keeps, or else one that is fetched now.
import { nowInIso } from "../../../core/clock.ts";
import { PageError } from "../../../core/errors.ts";
import type { Reason } from "../../../core/outcomes.ts";
import type { Prober } from "../../../crawl/prober.ts";
import { contentType, isHtml, whyNotHtml } from "../../../net/reply.ts";
import { pageAddress, pageKey } from "../../../spider/identity.ts";
import { Router, whyOutOfBounds } from "../../../spider/routing.ts";
import type { Spider } from "../../../spider/spider.ts";
import type { FetchedSnapshot } from "../../../store/copies.ts";
import { type PackedSnapshot, packSnapshot } from "../../../store/snapshot.ts";
import type { StoredSpider } from "../../../store/store.ts";
import { withProber } from "../../runtime/probing.ts";
import type { Resource } from "../../runtime/runtime.ts";
import type { Context } from "../../runtime/use-case.ts";
import type { Workspace } from "../../runtime/workspace.ts";
import { buildInProject } from "../../spiders/build.ts";
import { buildDraft } from "../../spiders/drafts/draft.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";
import { findKnownSpider, type KnownSpider } from "../../spiders/known-spider.ts";
import { Recent } from "./recent.ts";

type Draft = Parameters<typeof buildDraft>[1];

export interface FoundPage {
  snapshot: FetchedSnapshot;
  isKept: boolean;
  /** The rule that took it, and the callback that reads it if no rule names one today. */
  rule: number | null;
  callback: string | undefined;
}

const RECENT_PAGES: Resource<Recent<FetchedSnapshot>> = { open: () => new Recent(16 * 1024 * 1024) };
/** Somebody waits for the page, and the crawl's own visit is what keeps it. */
const FOR_ONE_LOOK = { KEEP_HTML: true, RETRY_ENABLED: false };

/** The draft if there is one, for which the name need not be a stored spider's. */
export async function spiderFor(name: string, draft: Draft | undefined, workspace: Workspace): Promise<KnownSpider> {
  if ((draft?.definition ?? draft?.text) === undefined)
    return findKnownSpider((await findStoredSpider(name, workspace)).name, workspace);
  const built = buildDraft(name, draft ?? {}, workspace);
  return { ...built, stored: await workspace.store.findSpider(workspace.project, name) };
}

async function keptPage(url: string, spider: Spider, stored: StoredSpider, { store }: Workspace) {
  const asked = await store.findUrl(stored, pageKey(url, spider.settings));
  const record = asked?.redirectTo ? await store.findUrl(stored, pageKey(asked.redirectTo, spider.settings)) : asked;
  const snapshot = record?.snapshotId ? await store.keptSnapshot(record.snapshotId) : undefined;
  if (!record || !snapshot) return undefined;
  const callback = spider.rules.find(({ index }) => index === record.rule)?.callback ?? spider.defaultCallback;
  return { snapshot, isKept: true, rule: record.rule, callback };
}

/** Where a link to it would stand is not known, so a rule's regions do not count. */
function callbackOfAddress(url: string, spider: Spider): string | undefined {
  const router = new Router(spider);
  if (spider.startUrls.includes(url) || spider.rules.length === 0) return router.routeStart(url).callback ?? undefined;
  return router.routeLink(url, ({ callback }) => callback !== undefined).route?.callback ?? undefined;
}

const failureAt = (url: string, reason: Reason) => PageError.from({ ...reason, message: `${url}: ${reason.message}` });

/** A crawl's visit renders the page and makes its further requests as the spider says. @throws PageError */
async function visit(prober: Prober, start: string, callback: string): Promise<PackedSnapshot> {
  const { url, result } = await prober.visit(start, { rule: null, callback, follow: false }, 0);
  const { snapshot, outcome, reason, item } = result;
  if (snapshot) return snapshot;
  if (item) throw failureAt(url, { code: "not_html", message: "it is a PDF, so there is no page to show" });
  // A crawl keeps no page that says `noindex`, or that a redirect has led away from its callback.
  const wasRead = outcome === "followed" || reason?.code === "noindex";
  if (reason && !wasRead) throw failureAt(url, reason);
  const { reply, rendering } = await prober.read(url, "page");
  if (!isHtml(reply)) throw failureAt(url, { code: "not_html", message: whyNotHtml(reply) });
  const { charset } = contentType(reply.headers);
  return packSnapshot({ url: reply.url, body: reply.body, charset, renderedHtml: rendering?.html, pinned: false });
}

/** The caller chooses the address, so the request has a caller's rights even if the spider is the operator's. */
export async function fetchPageNow(
  { source, spider }: KnownSpider,
  { url, fresh }: { url: string; fresh?: boolean | undefined },
  workspace: Workspace,
  context: Context,
): Promise<FoundPage> {
  const { runtime, project } = workspace;
  const outOfBounds = whyOutOfBounds(spider, new URL(url));
  if (outOfBounds) throw failureAt(url, outOfBounds);
  const callback = callbackOfAddress(url, spider);
  const recent = runtime.use(RECENT_PAGES);
  const key = JSON.stringify([runtime.caller, project, spider.fingerprint, url]);
  let snapshot = fresh ? undefined : recent.get(key);
  if (!snapshot) {
    const address = pageAddress(url, spider.settings);
    const fetching = buildInProject(source, workspace, { startUrls: [address], settings: FOR_ONE_LOOK });
    const packed = await withProber(runtime, fetching, context, (prober) =>
      visit(prober, address, callback ?? spider.defaultCallback),
    );
    snapshot = { ...packed, createdAt: nowInIso() };
    const { body, rendered, extras } = packed;
    recent.set(key, snapshot, body.length + (rendered?.length ?? 0) + (extras?.length ?? 0));
  }
  return { snapshot, isKept: false, rule: null, callback };
}

/** @throws PageError if the page is not kept and cannot be had */
export async function pageOfSpider(
  known: KnownSpider,
  asked: { url: string; fresh?: boolean | undefined },
  workspace: Workspace,
  context: Context,
): Promise<FoundPage> {
  const { spider, stored } = known;
  const kept = stored && !asked.fresh ? await keptPage(asked.url, spider, stored, workspace) : undefined;
  return kept ?? fetchPageNow(known, asked, workspace, context);
}
