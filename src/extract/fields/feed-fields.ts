import type { ItemValues } from "../../core/item.ts";
import type { FeedFields } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { isRecord } from "../../spider/values.ts";

const FEED_FIELDS = ["author", "published_date"] as const;

/** Fills an article's empty author and date from its feed, but for a field that the spider or its project leaves out. */
export function withFeedFields(item: ItemValues, feed: FeedFields, { settings, projectFields }: Spider): ItemValues {
  const isWanted = (name: string) =>
    !settings.FIELDS[name]?.clears && (projectFields?.some((field) => field.name === name) ?? true);
  const filled = FEED_FIELDS.filter((name) => item[name] === null && feed[name] !== undefined && isWanted(name));
  const { provenance } = item.metadata;
  const origins = Object.fromEntries(filled.map((name) => [name, "feed"]));
  return {
    ...item,
    ...Object.fromEntries(filled.map((name) => [name, feed[name]])),
    metadata: isRecord(provenance) ? { ...item.metadata, provenance: { ...provenance, ...origins } } : item.metadata,
  };
}
