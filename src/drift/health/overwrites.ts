// Finds the items in which a crawl after a redesign has replaced right values by wrong ones.
import { DAY_MS, now } from "../../core/clock.ts";
import { fieldsOf, type Item, type ItemValues, isBlank } from "../../core/item.ts";
import { likeness, SHORT_CHARS } from "../../selectors/likeness.ts";
import { pageKey } from "../../spider/identity.ts";
import type { Spider } from "../../spider/spider.ts";
import type { ItemVersion } from "../../store/store.ts";
import { alteredPairs, type ValuePair } from "./alteration.ts";
import { kindOf, watchedFields } from "./marks.ts";
import type { SpiderRecords } from "./records.ts";
import { isMost } from "./significance.ts";
import { editTimesOf, readRevisions } from "./spider-edits.ts";

export interface VersionedItem {
  item: Item;
  /** Oldest first. */
  versions: ItemVersion[];
}

/** A field of one item whose value has been replaced. */
interface Overwrite extends ValuePair {
  of: VersionedItem;
  /** The first version with the new value, and all later ones. */
  laterVersions: ItemVersion[];
  at: string;
}

const MIN_OVERWRITTEN_ITEMS = 3;
/** Each is compared with all the others, which takes long for texts. */
const MAX_COMPARED_ITEMS = 30;
/** A site may have meant the change, so in the end its new values become the standard. */
const REMEMBERED_DAYS = 60;

/** Only fields that a selector gave are judged, since an upgrade of scrapai changes what the generic extractors give. */
function selectedFields(item: ItemValues, spider: Spider): string[] {
  const isSelected = (name: string) => item.source === "custom" || Object.hasOwn(spider.settings.FIELDS, name);
  return Object.keys(watchedFields(item, spider)).filter(isSelected);
}

export const rememberedSince = () => new Date(now() - REMEMBERED_DAYS * DAY_MS).toISOString();

/** The versions of the remembered days, after the one that was in force when those began. */
function remembered(versions: ItemVersion[]): ItemVersion[] {
  const since = rememberedSince();
  const inForce = versions.findLastIndex(({ at }) => at < since);
  return versions.slice(Math.max(0, inForce));
}

/** Only the first and the last value are compared, since a value may have come back. */
function overwriteOf(versioned: VersionedItem, field: string): Overwrite | undefined {
  const { versions } = versioned;
  const valueIn = ({ values }: ItemVersion) => fieldsOf(values)[field] ?? null;
  const recent = remembered(versions.filter((version) => !isBlank(valueIn(version))));
  if (recent.length < 2) return undefined;
  const before = valueIn(recent[0] as ItemVersion);
  const after = valueIn(recent.at(-1) as ItemVersion);
  const lastWithOldValue = recent.findLastIndex((version) => likeness(valueIn(version), before) === 1);
  const firstChanged = recent[lastWithOldValue + 1];
  if (!firstChanged) return undefined;
  const laterVersions = versions.slice(versions.indexOf(firstChanged));
  return { of: versioned, before, after, laterVersions, at: firstChanged.at };
}

/**
 * Stock runs out and jobs close, in time on many pages, and that is no redesign. Such a field is short, and either had
 * one value on all pages or moves between its few values.
 */
function isChangeOfState(overwrites: Overwrite[]): boolean {
  const hasLongText = overwrites.some(({ before }) => String(before).length > SHORT_CHARS);
  const haveOnlyGrown = overwrites.every(({ before, after }) => String(after).includes(String(before)));
  if (hasLongText || haveOnlyGrown) return false;
  const oldValues = new Set(overwrites.map(({ before }) => String(before)));
  const withOldValue = overwrites.filter(({ after }) => oldValues.has(String(after)));
  return oldValues.size === 1 || withOldValue.length * 2 > overwrites.length;
}

/** How many of the items from before that time have been fetched since, and so could have been written over. */
async function countRefetched(items: VersionedItem[], since: string, spider: Spider, records: SpiderRecords) {
  let count = 0;
  for (const { item } of items.filter((versioned) => versioned.item.scraped_at < since)) {
    const record = await records.findUrl(pageKey(item.url, spider.settings));
    if ((record?.fetchedAt ?? since) >= since) count++;
  }
  return count;
}

/** `peers` are newest first, and hold only versions in which one and the same selector read the field. */
async function wrongVersions(
  field: string,
  peers: VersionedItem[],
  spider: Spider,
  records: SpiderRecords,
): Promise<ItemVersion[]> {
  const overwrites = peers.flatMap((peer) => overwriteOf(peer, field) ?? []);
  const compared = overwrites.slice(0, MAX_COMPARED_ITEMS);
  const altered = alteredPairs(field, compared);
  if (altered.length < MIN_OVERWRITTEN_ITEMS || isChangeOfState(altered)) return [];
  const began = altered.map(({ at }) => at).sort()[0] as string;
  const alteredAmongAll = (altered.length / compared.length) * overwrites.length;
  if (!isMost(alteredAmongAll, await countRefetched(peers, began, spider, records))) return [];
  // The items that the same selector has stored since have no earlier version to tell by, and are just as wrong.
  const newer = peers.slice(0, peers.indexOf((overwrites[0] as Overwrite).of));
  return [...overwrites.flatMap(({ laterVersions }) => laterVersions), ...newer.flatMap(({ versions }) => versions)];
}

/** The items that have a wanted version, each with only those versions. */
function narrowedTo(items: readonly VersionedItem[], isWanted: (version: ItemVersion) => boolean): VersionedItem[] {
  return items
    .map(({ item, versions }) => ({ item, versions: versions.filter(isWanted) }))
    .filter(({ versions }) => versions.length > 0);
}

/** The versions with wrong values. `items` are newest first. */
export async function findOverwrites(
  items: readonly VersionedItem[],
  spider: Spider,
  records: SpiderRecords,
): Promise<Set<ItemVersion>> {
  const changed = items.filter(({ versions }) => versions.length > 1);
  if (changed.length < MIN_OVERWRITTEN_ITEMS) return new Set();
  const revisions = await readRevisions(records);
  const changedVersions = changed.flatMap(({ versions }) => versions);
  const wrong: ItemVersion[][] = [];
  for (const field of new Set(changedVersions.flatMap(({ values }) => selectedFields(values, spider)))) {
    const editTimes = editTimesOf(field, revisions);
    // A value that changed with an edit of the spider is its editor's doing, so each edit starts a new group.
    const groupOf = ({ values, at }: ItemVersion) =>
      `${kindOf(values)} ${values.source} ${editTimes.filter((time) => time <= at).length}`;
    const selected = changedVersions.filter(({ values }) => selectedFields(values, spider).includes(field));
    for (const group of new Set(selected.map(groupOf))) {
      const peers = narrowedTo(items, (version) => groupOf(version) === group);
      wrong.push(await wrongVersions(field, peers, spider, records));
    }
  }
  return new Set(wrong.flat());
}
