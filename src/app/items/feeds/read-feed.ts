// What a feed's readers get. They know a feed by its id alone, whatever its project.
import { createHash } from "node:crypto";
import { z } from "zod";
import { NotFoundError } from "../../../core/errors.ts";
import { VERSION } from "../../../core/package-files.ts";
import { loopSharer } from "../../../core/share-loop.ts";
import type { FeedDocument } from "../../../export/atom/document.ts";
import { entryOf, urnOf } from "../../../export/atom/entry.ts";
import { markdownFieldsReader } from "../../../export/markdown-fields.ts";
import type { LatestChange, StoredFeed } from "../../../store/feeds.ts";
import { pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { fillPage } from "../paged/fill-page.ts";
import { TEXT_THREAD } from "../text-thread.ts";
import { describeFeed, feedSchema } from "./manage-feeds.ts";

/** Of the entries' texts. Feed readers commonly refuse a document of over 15 MB, and HTML is longer than Markdown. */
const MAX_FEED_BYTES = 8 * 1024 * 1024;

const idInput = z.object({ id: z.int() });

export const findFeed = useCase({ input: idInput, output: feedSchema.nullable() }, async (runtime, { id }) => {
  const feed = await (await runtime.store()).feeds.find(id);
  return feed ? describeFeed(feed) : null;
});

interface FeedReading extends Workspace {
  signal: AbortSignal;
}

async function* latestChanges(feed: StoredFeed, spiderIds: number[], beforeSeq: number, reading: FeedReading) {
  const { store, signal } = reading;
  if (feed.search === null) return yield* store.feeds.latestOfSpider(feed.spiderId as number, beforeSeq);
  const matches = await store.search(feed.search).rank({ spiderIds, signal });
  yield* store.feeds.latestOfItems(matches, beforeSeq);
}

/** Gives a function that makes a change's entry. A removed item has none. */
function entryMaker(names: ReadonlyMap<number, string>, { runtime, store, project }: Workspace) {
  const readers = new Map<string, ReturnType<typeof markdownFieldsReader>>();
  async function readerFor(name: string) {
    const spider = await store.findSpider(project, name);
    return markdownFieldsReader(spider ? await store.spiderVersions(spider) : [], runtime.plugins);
  }
  return async ({ itemId, at }: LatestChange) => {
    const found = await store.findItem(itemId, { skipRemoved: true });
    const spider = found && names.get(found.spiderId);
    if (!found || spider === undefined) return undefined;
    const markdownFieldsOf = readers.get(spider) ?? (await readerFor(spider));
    readers.set(spider, markdownFieldsOf);
    return entryOf(found.item, { spider, updated: at, isMarkdown: markdownFieldsOf(found.item) });
  };
}

async function* entriesOf(feed: StoredFeed, beforeSeq: number, reading: FeedReading) {
  const all = await reading.store.spiderNames(feed.project);
  const spiders = all.filter(({ id }) => feed.spiderId === null || id === feed.spiderId);
  const names = new Map(spiders.map(({ id, name }) => [id, name]));
  const entryFor = entryMaker(names, reading);
  const letOthersRun = loopSharer();
  for await (const change of latestChanges(feed, [...names.keys()], beforeSeq, reading)) {
    const entry = await entryFor(change);
    if (entry) yield { entry, position: change.seq };
    await letOthersRun();
    reading.signal.throwIfAborted();
  }
}

/** Everything that the document is written from, since an item's values can also change without a change in the feed. */
async function versionOf({ entries, ...head }: FeedDocument): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify([VERSION, head]));
  const letOthersRun = loopSharer();
  for (const entry of entries) {
    hash.update(JSON.stringify(entry));
    await letOthersRun();
  }
  return hash.digest("base64url");
}

function withCursor(url: string, cursor: string | null | undefined): string | undefined {
  if (!cursor) return undefined;
  const paged = new URL(url);
  paged.searchParams.set("cursor", cursor);
  return paged.href;
}

const readInput = idInput.extend({
  url: z.url().describe("The feed's own address, for its links."),
  cursor: pagingInputs.cursor,
  knownVersions: z.array(z.string()).default([]).describe("The versions that the reader has already."),
});

const atomSchema = z.object({ version: z.string(), xml: z.string().nullable().describe("Null for a known version.") });

/** The items that were last new or changed, as Atom. @throws NotFoundError */
export const readFeed = useCase(
  { input: readInput, output: atomSchema },
  async (runtime, { id, url, cursor, knownVersions }, { signal }) => {
    const beforeSeq = positionOf(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER;
    const feed = await (await runtime.store()).feeds.find(id);
    if (!feed) throw new NotFoundError({ problem: "there is no such feed" });
    const reading = { ...(await workspaceOf({ runtime, project: feed.project })), signal };
    const page = await fillPage(entriesOf(feed, beforeSeq, reading), feed.entries, MAX_FEED_BYTES);
    const document: FeedDocument = {
      id: urnOf("feed", feed.id, feed.createdAt),
      title: feed.title,
      updated: [feed.createdAt, ...page.data.map(({ updated }) => updated)].sort().at(-1) as string,
      selfUrl: withCursor(url, cursor) ?? url,
      nextUrl: withCursor(url, page.next_cursor),
      entries: page.data,
    };
    const version = await versionOf(document);
    if (knownVersions.includes(version)) return { version, xml: null };
    return { version, xml: await runtime.use(TEXT_THREAD).call("atomDocument", document, signal) };
  },
);
