// Finds the items in which a crawl after a redesign has replaced right values by wrong ones.
import type { Json } from "../../core/article.ts";
import { DAY_MS, now } from "../../core/clock.ts";
import { type Difference, differences } from "../../core/difference.ts";
import { fieldsOf, type Item, type ItemValues, isBlank } from "../../core/item.ts";
import { likeness, SHORT_CHARS } from "../../selectors/likeness.ts";
import { pageKey } from "../../spider/identity.ts";
import type { Spider } from "../../spider/spider.ts";
import { isRecord } from "../../spider/values.ts";
import type { ItemVersion, Store, StoredSpider } from "../../store/store.ts";
import { alteredPairs, isMost } from "./alteration.ts";
import { kindOf, storedName, watchedFields } from "./marks.ts";

export interface Lineage {
  item: Item;
  /** Oldest first. */
  versions: ItemVersion[];
}

interface Rewrite {
  lineage: Lineage;
  before: Json;
  after: Json;
  wrong: ItemVersion[];
  at: string;
}

const MIN_OVERWRITTEN = 3;
const MAX_COMPARED = 30;
/** A site may have meant the change, so in the end its new values become the standard. */
const REMEMBERED_DAYS = 60;
const SHAPES_ALL_FIELDS = /^(?:EXTRACTOR_ORDER|REMOVE_SELECTORS)$/;
const SHAPES_CONTENT = /^(?:CUSTOM_PARAGRAPHS|SITE_BOILERPLATE|NEXT_PAGE_SELECTOR|MAX_ARTICLE_PAGES|INCLUDE_\w+)$/;

const keysIn = (value: unknown): string[] =>
  Array.isArray(value)
    ? value.flatMap(keysIn)
    : isRecord(value)
      ? Object.entries(value).flatMap(([key, inner]) => [key, ...keysIn(inner)])
      : [];

const bearsOn = (field: string, { path, before, after }: Difference) =>
  [...path.map(String), ...keysIn(before), ...keysIn(after)].some(
    (key) =>
      storedName(key) === field || SHAPES_ALL_FIELDS.test(key) || (field === "content" && SHAPES_CONTENT.test(key)),
  );

/** An upgrade changes what the generic extractors give, with no change to the site or the spider. */
const selectedFields = (item: ItemValues, spider: Spider) =>
  Object.keys(watchedFields(item, spider)).filter(
    (name) => item.source === "custom" || Object.hasOwn(spider.settings.FIELDS, name),
  );

/** `versions` were all read in one way. Only the ends count, since a value may have come back. */
function rewriteOf(lineage: Lineage, field: string, versions: ItemVersion[]): Rewrite | undefined {
  const valueIn = ({ values }: ItemVersion) => fieldsOf(values)[field] ?? null;
  const filled = versions.filter((version) => !isBlank(valueIn(version)));
  const since = new Date(now() - REMEMBERED_DAYS * DAY_MS).toISOString();
  const recent = filled.slice(
    Math.max(
      0,
      filled.findLastIndex(({ at }) => at < since),
    ),
  );
  const [first, last] = [recent[0], recent.at(-1)];
  if (!first || !last || first === last) return undefined;
  const [before, after] = [valueIn(first), valueIn(last)];
  const right = recent.findLastIndex((version) => likeness(valueIn(version), before) === 1);
  const firstWrong = recent[right + 1];
  return (
    firstWrong && { lineage, before, after, wrong: versions.slice(versions.indexOf(firstWrong)), at: firstWrong.at }
  );
}

/** Stock runs out and jobs close, on many pages in time. But such a field has one value at first, or keeps to its few. */
function isChangeOfState(rewrites: Rewrite[]): boolean {
  const earlier = new Set(rewrites.map(({ before }) => String(before)));
  const holdsEarlier = ({ before, after }: Rewrite) => String(after).includes(String(before));
  if (rewrites.some(({ before }) => String(before).length > SHORT_CHARS) || rewrites.every(holdsEarlier)) return false;
  return earlier.size === 1 || rewrites.filter(({ after }) => earlier.has(String(after))).length * 2 > rewrites.length;
}

/** The versions with wrong values. `lineages` are newest first. A change that came with an edit of the field's selector is its editor's doing. */
export async function findOverwrites(
  lineages: readonly Lineage[],
  stored: StoredSpider,
  spider: Spider,
  store: Store,
): Promise<Set<ItemVersion>> {
  const found = new Set<ItemVersion>();
  const changed = lineages.filter(({ versions }) => versions.length > 1);
  if (changed.length < MIN_OVERWRITTEN) return found;
  const spiders = (await store.spiderVersions(stored)).sort((a, b) => a.version - b.version);
  const edits = spiders.slice(1).map(({ createdAt, definition }, index) => ({
    createdAt,
    changes: differences(spiders[index]?.definition, definition),
  }));

  /** `peers` are of one kind, and had their field read by one selector. */
  async function examine(field: string, peers: Lineage[], versionsOf: (lineage: Lineage) => ItemVersion[]) {
    const rewrites = peers.flatMap((lineage) => rewriteOf(lineage, field, versionsOf(lineage)) ?? []);
    const compared = rewrites.slice(0, MAX_COMPARED);
    const altered = alteredPairs(field, compared);
    if (altered.length < MIN_OVERWRITTEN || isChangeOfState(altered)) return;
    const began = altered.map(({ at }) => at).sort()[0] as string;
    let refetched = 0;
    for (const { item } of peers.filter((lineage) => lineage.item.scraped_at < began)) {
      const record = await store.findUrl(stored, pageKey(item.url, spider.settings));
      refetched += Number((record?.fetchedAt ?? began) >= began);
    }
    if (!isMost((altered.length / compared.length) * rewrites.length, refetched)) return;
    // What the same selector has stored since has no earlier version to tell by, and is as wrong.
    const newer = peers.slice(0, peers.indexOf((rewrites[0] as Rewrite).lineage));
    for (const version of [...rewrites.flatMap(({ wrong }) => wrong), ...newer.flatMap(versionsOf)]) found.add(version);
  }

  for (const field of new Set(
    changed.flatMap(({ versions }) => versions.flatMap(({ values }) => selectedFields(values, spider))),
  )) {
    const editTimes = edits.filter(({ changes }) => changes.some((change) => bearsOn(field, change)));
    const readingOf = ({ values, at }: ItemVersion) =>
      `${kindOf(values)} ${values.source} ${editTimes.filter(({ createdAt }) => createdAt <= at).length}`;
    const selected = changed
      .flatMap(({ versions }) => versions)
      .filter(({ values }) => selectedFields(values, spider).includes(field));
    for (const reading of new Set(selected.map(readingOf))) {
      const versionsOf = ({ versions }: Lineage) => versions.filter((version) => readingOf(version) === reading);
      await examine(
        field,
        lineages.filter((lineage) => versionsOf(lineage).length > 0),
        versionsOf,
      );
    }
  }
  return found;
}
