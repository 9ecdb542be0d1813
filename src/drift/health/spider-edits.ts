// When a spider was edited in a way that could change a field's values.
import { type Difference, differences } from "../../core/difference.ts";
import { isRecord } from "../../spider/values.ts";
import { storedName } from "./marks.ts";
import type { SpiderRecords } from "./records.ts";

/** What one version of a spider changed. */
export interface SpiderRevision {
  createdAt: string;
  changes: Difference[];
}

const SETTING_FOR_ALL_FIELDS = /^(?:EXTRACTOR_ORDER|REMOVE_SELECTORS)$/;
const SETTING_FOR_CONTENT = /^(?:CUSTOM_PARAGRAPHS|SITE_BOILERPLATE|NEXT_PAGE_SELECTOR|MAX_ARTICLE_PAGES|INCLUDE_\w+)$/;

/** Oldest first. The first version changed nothing, and is left out. */
export async function readRevisions(records: SpiderRecords): Promise<SpiderRevision[]> {
  const versions = (await records.spiderVersions()).sort((a, b) => a.version - b.version);
  return versions.slice(1).map(({ createdAt, definition }, previous) => ({
    createdAt,
    changes: differences(versions[previous]?.definition, definition),
  }));
}

/** At any depth. */
function keysIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(keysIn);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...keysIn(inner)]);
}

function bearsOn(field: string, { path, before, after }: Difference): boolean {
  const shapesField = (key: string) =>
    storedName(key) === field ||
    SETTING_FOR_ALL_FIELDS.test(key) ||
    (field === "content" && SETTING_FOR_CONTENT.test(key));
  return [...path.map(String), ...keysIn(before), ...keysIn(after)].some(shapesField);
}

/** The times of the revisions that changed how the field is read. */
export function editTimesOf(field: string, revisions: readonly SpiderRevision[]): string[] {
  return revisions
    .filter(({ changes }) => changes.some((change) => bearsOn(field, change)))
    .map(({ createdAt }) => createdAt);
}
