// An item's fields as names and values, for tables and lists of facts.
export type Fields = Record<string, unknown>;

export interface ItemLike {
  title?: string | null;
  content?: string | null;
  author?: string | null;
  published_date?: string | null;
  metadata?: Fields;
}

const RECORD_TYPES: unknown[] = ["product", "recipe", "thread", "job", "event"];

export const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isBlank = (value: unknown) =>
  value === null ||
  value === undefined ||
  value === "" ||
  (typeof value === "object" && Object.keys(value).length === 0);

export const withoutBlanks = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));

/** Whether it is a row or a callback's item, whose fields the spider has named, and not an article. */
export const hasOwnFields = ({ metadata }: ItemLike) => typeof metadata?._callback === "string";

/** An article's product, recipe, thread, job or event. A spider may have a field of its own that is called `record`. */
export function recordOf(item: ItemLike): { type: string; fields: Fields } | undefined {
  const record = item.metadata?.record;
  if (hasOwnFields(item) || !isObject(record)) return undefined;
  const { type, provenance, ...fields } = record;
  return RECORD_TYPES.includes(type) && provenance ? { type: String(type), fields } : undefined;
}

/** What a table shows of an item: a row's or a callback's fields, or an article's record, or else its title and byline. */
export function fieldsOf(item: ItemLike): Fields {
  const { title, author, published_date, content } = item;
  if (hasOwnFields(item)) {
    const { _callback, ...own } = item.metadata ?? {};
    return { ...withoutBlanks({ title, author, published_date, content }), ...own };
  }
  const fields = recordOf(item)?.fields;
  if (!fields) return { title, author, published_date };
  return "name" in fields ? fields : { title, ...fields };
}

/** Every name that any of the rows has, in the order in which they first come. */
export const columnsOf = (rows: Fields[]) => [...new Set(rows.flatMap((row) => Object.keys(row)))];

/** Any value on one line. A number is not grouped, since it may be a year or a code. */
export function valueAsText(value: unknown): string {
  if (isBlank(value)) return "";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) return value.map(valueAsText).join(value.some(isObject) ? "; " : ", ");
  if (!isObject(value)) return String(value);
  const parts = Object.entries(withoutBlanks(value)).map(([name, inner]) => `${name}: ${valueAsText(inner)}`);
  return parts.join(", ");
}

const MAX_MADE_TITLE_CHARS = 120;

/** A row seldom has a title, and is then called by its first value. */
export function titleOf(item: ItemLike & { url: string; excerpt?: string }): string {
  if (item.title?.trim()) return item.title;
  const made = Object.values(fieldsOf(item)).map(valueAsText).find(Boolean) || item.excerpt || item.url;
  return made.length > MAX_MADE_TITLE_CHARS ? `${made.slice(0, MAX_MADE_TITLE_CHARS)}…` : made;
}
