import { setImmediate as breathe } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../core/article.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { callbackOf, fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import { leftOutOf } from "../../core/left-out.ts";
import type { Reason } from "../../core/outcomes.ts";
import { callbackFor, replay } from "../../crawl/replay.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { hashValues } from "../../store/item-values.ts";
import type { KeptForRewrite, Rewritten } from "../../store/store.ts";
import { type InProject, inOwnWorkspace } from "../runtime/workspace.ts";
import { findCrawledSpider } from "../spiders/known-spider.ts";
import { saveSource } from "../spiders/spiders.ts";

type Fate = "gained" | "lost" | "changed";

export interface FieldChanges extends Record<Fate, number> {
  example: { url: string; before: Json; after: Json };
}

export interface Reextraction extends Record<Fate, number> {
  spider: string;
  dry_run: boolean;
  interrupted: boolean;
  pages: number;
  unchanged: number;
  /** Pages that gave no item before, and give none now. */
  rejected: number;
  /** Items left as they are, because today's chain would need a browser or a model for them. */
  needs_fetch: number;
  /** Among the changed items. */
  fields: Record<string, FieldChanges>;
  /** A lost item stays as it was. */
  examples: { fate: "gained" | "lost"; url: string; detail: string }[];
}

const EXAMPLES = 5;
const EXAMPLE_CHARS = 120;
const CONTEXT_CHARS = 30;

/** Long texts are shown from just before their first difference. */
function excerpts(before: Json, after: Json): { before: Json; after: Json } {
  if (typeof before !== "string" || typeof after !== "string" || Math.max(before.length, after.length) <= EXAMPLE_CHARS)
    return { before, after };
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = Math.max(0, same - CONTEXT_CHARS);
  const cut = (text: string) =>
    `${start > 0 ? "…" : ""}${text.slice(start, start + EXAMPLE_CHARS)}${text.length > start + EXAMPLE_CHARS ? "…" : ""}`;
  return { before: cut(before), after: cut(after) };
}

function countFields(report: Reextraction, stored: ItemValues, fresh: ItemValues): void {
  const [old, now] = [stored, fresh].map(
    (item) => new Map(Object.entries({ ...fieldsOf(item), source: item.source, provenance: null })),
  ) as [Map<string, Json>, Map<string, Json>];
  for (const name of new Set([...old.keys(), ...now.keys()])) {
    const [before, after] = [old.get(name) ?? null, now.get(name) ?? null];
    if (isDeepStrictEqual(before, after) || (isBlank(before) && isBlank(after))) continue;
    const changes = (Object.hasOwn(report.fields, name) && report.fields[name]) || {
      gained: 0,
      lost: 0,
      changed: 0,
      example: { url: stored.url, ...excerpts(before, after) },
    };
    changes[isBlank(before) ? "gained" : isBlank(after) ? "lost" : "changed"]++;
    report.fields[name] = changes;
  }
}

/** The latest fetch goes first. If it was a wall, the one that the item came from may still serve. */
function readAgain(page: KeptForRewrite, spider: Spider, router: Router): Rewritten | Reason | "needs_fetch" {
  let reason: Reason = { code: "no_content", message: "it gives no item" };
  for (const snapshot of page.snapshots) {
    const earlier = page.item
      ? (callbackOf(page.item) ?? ARTICLE_CALLBACK)
      : page.rule === null || spider.settings.USE_SITEMAP
        ? spider.defaultCallback
        : undefined;
    const callback = callbackFor(snapshot.url, page.rule, earlier, spider, router);
    if (typeof callback !== "string") return callback;
    const { item, attempts, wasCutShort, reason: why } = replay(snapshot, callback, spider, router);
    if (wasCutShort && page.item) return "needs_fetch";
    if (item) return { page, snapshotId: snapshot.id, item, attempts };
    reason = why ?? reason;
  }
  return reason;
}

/** Gives what must be saved. */
function tally(report: Reextraction, page: KeptForRewrite, result: ReturnType<typeof readAgain>): Rewritten[] {
  const note = (fate: "gained" | "lost", url: string, detail: string) =>
    report[fate]++ < EXAMPLES && report.examples.push({ fate, url, detail });
  report.pages++;
  if (result === "needs_fetch") report.needs_fetch++;
  else if ("code" in result) {
    if (page.item) note("lost", page.item.url, result.message);
    else report.rejected++;
  } else if (!page.item) {
    note("gained", result.item.url, result.item.title ?? "");
    return [result];
  } else if (page.item.source !== result.item.source || hashValues(page.item) !== hashValues(result.item)) {
    report.changed++;
    countFields(report, page.item, result.item);
    return [result];
  } else {
    report.unchanged++;
    if (!isDeepStrictEqual(leftOutOf(page.item), leftOutOf(result.item))) return [result];
  }
  return [];
}

/** Applies today's spider to the kept pages. Each batch is saved whole, so it may be stopped and run again at any time. */
export function reextract(
  reference: string,
  options: InProject & { dryRun?: boolean; signal?: AbortSignal },
): Promise<Reextraction> {
  return inOwnWorkspace(options, async (workspace) => {
    const { dryRun = false, signal } = options;
    const { source, spider, stored } = await findCrawledSpider(reference, workspace);
    const router = new Router(spider);
    const report: Reextraction = {
      spider: stored.name,
      dry_run: dryRun,
      interrupted: false,
      pages: 0,
      gained: 0,
      lost: 0,
      changed: 0,
      unchanged: 0,
      rejected: 0,
      needs_fetch: 0,
      fields: {},
      examples: [],
    };
    const rewriter = await workspace.store.openRewriter(stored, { readOnly: dryRun });
    try {
      if (!dryRun) await saveSource(source, workspace);
      for await (const batch of rewriter.batches()) {
        const results = batch.flatMap((page) => tally(report, page, readAgain(page, spider, router)));
        if (!dryRun) await rewriter.save(results);
        await breathe();
        if (signal?.aborted) return { ...report, interrupted: true };
      }
    } finally {
      await rewriter.close();
    }
    if (report.pages === 0)
      throw new ScrapaiError("no_pages", `${stored.name} has no kept pages. Crawl it first, with KEEP_HTML on.`);
    return report;
  });
}
