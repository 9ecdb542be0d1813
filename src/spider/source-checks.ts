// Whether each directive can read what it is run on: HTML, a JSON reply, or JSON within a page.
import type { Problem } from "../core/errors.ts";
import { suggest } from "../core/nearest.ts";
import { jsonOf, readsJson } from "./callbacks.ts";
import type { Directive, Directives } from "./directives.ts";
import type { JsonSource } from "./json-source.ts";
import { entryFieldsAt } from "./record-fields.ts";
import type { Callback, Listing, ParsedSpider } from "./schema.ts";

/** What a directive is run on. In `json in page`, `json_path` reads the row, and all else the whole page. */
type Ground = "html" | "json reply" | "json in page" | "ajax json";

export interface PlacedDirective {
  key: string;
  directive: Directive;
  ground: Ground;
  /** The number of lists around it. */
  depth: number;
  /** It is run on each of some elements, and not once on the page. */
  isInRow: boolean;
}

const groundOfJsonRows = (outer: Ground): Ground => (outer === "html" ? "json in page" : outer);

function groundWithin(list: Directive, outer: Ground): Ground {
  if (list.kind === "ajax") return list.replyType === "json_html" ? "html" : "ajax json";
  return list.kind === "json_list" ? groundOfJsonRows(outer) : "html";
}

type Place = Omit<PlacedDirective, "key" | "directive">;

const ON_PAGE: Place = { ground: "html", depth: 0, isInRow: false };

function* walk(fields: Directives, path: string, place: Place): Generator<PlacedDirective> {
  for (const [name, directive] of Object.entries(fields)) {
    const key = `${path}.${name}`;
    yield { key, directive, ...place };
    if (directive.kind === "value") continue;
    const ground = groundWithin(directive, place.ground);
    yield* walk(directive.fields, `${key}.extract`, { ground, depth: place.depth + 1, isInRow: ground === "html" });
  }
}

function* directivesOf(name: string, callback: Callback): Generator<PlacedDirective> {
  const { extract, rows, iterate, next } = callback;
  const ofPage = readsJson(callback) ? "json reply" : "html";
  const placeIn = (listing?: Listing): Place => ({
    ground: listing?.json ? groundOfJsonRows(ofPage) : ofPage,
    depth: 0,
    isInRow: listing?.selector !== undefined,
  });
  const section = /^parse_section_(\d+)$/.exec(name)?.[1];
  const path = section ? `sections[${Number(section) - 1}].extract` : `callbacks.${name}.extract`;
  yield* walk(extract, path, placeIn(rows ?? iterate));
  if (iterate) yield* walk({ url: iterate.follow.url }, `callbacks.${name}.iterate.follow`, placeIn(iterate));
  if (next && "directive" in next) yield* walk({ next: next.directive }, `callbacks.${name}`, placeIn());
}

export function* everyDirective({ callbacks, settings }: ParsedSpider): Generator<PlacedDirective> {
  yield* walk(settings.FIELDS, "settings.FIELDS", ON_PAGE);
  for (const [name, callback] of Object.entries(callbacks)) yield* directivesOf(name, callback);
}

function* pathErrors(key: string, source: JsonSource | undefined): Generator<Problem> {
  if (!source || source.path.isWellFormed) return;
  yield {
    key: `${key}.json_path`,
    problem: `"${source.path.source}" is not a path`,
    fix: 'Write it like "data.items.0.name", with * for every entry. There are no filters, slices or "..".',
  };
}

function* groundErrors({ key, directive, ground }: PlacedDirective): Generator<Problem> {
  if (ground === "ajax json") {
    if (directive.kind !== "value" || directive.json?.from !== "scope")
      yield { key, problem: "a JSON row has no HTML to select from", fix: 'Give it a "json_path".' };
    return;
  }
  const source = jsonOf(directive);
  yield* pathErrors(key, source);
  if (ground === "json reply" && source?.from !== "scope") {
    const fix =
      'Give it only a "json_path". For JSON within an HTML page, put "embedded_json" beside each "json_path".';
    yield { key, problem: "its callback reads a JSON reply, which has no HTML to select from", fix };
  }
  if (ground === "html" && source?.from === "scope") {
    const fix = 'Add "embedded_json" for JSON within the page, or write "css" or "xpath".';
    yield { key, problem: '"json_path" has no JSON to read here, since this is HTML', fix };
  }
}

/** The rows of a record have known fields, so a misspelt one need not wait for a crawl. */
function* recordRowErrors(path: string, { path: list }: JsonSource, extract: Directives): Generator<Problem> {
  const known = entryFieldsAt(list.steps);
  if (!known) {
    yield { key: `${path}.rows.record`, problem: `"${list.source}" is not a list`, fix: 'Name one, like "posts".' };
    return;
  }
  for (const [name, directive] of Object.entries(extract)) {
    const source = jsonOf(directive);
    const [field] = source?.from === "scope" ? source.path.steps : [];
    if (field === undefined || known.includes(field)) continue;
    const fix = known.length > 0 ? suggest(field, known) : 'Its entries are text, which the path "$" gives.';
    yield { key: `${path}.extract.${name}.json_path`, problem: `"${list.source}" has no field "${field}"`, fix };
  }
}

function* listingErrors(name: string, callback: Callback): Generator<Problem> {
  const { rows, iterate, extract } = callback;
  const path = `callbacks.${name}`;
  yield* pathErrors(`${path}.rows`, rows?.json);
  yield* pathErrors(`${path}.iterate`, iterate?.json);
  if (rows?.json?.from === "record") yield* recordRowErrors(path, rows.json, extract);
  if (rows?.empty && readsJson(callback)) {
    const fix = "Remove it. An empty list in JSON shows by itself.";
    yield { key: `${path}.rows.empty`, problem: "a JSON reply has no HTML to select from", fix };
  }
  const kindOf = (source: JsonSource | undefined) => source && source.from === "scope";
  if (rows && iterate && kindOf(rows.json) !== kindOf(iterate.json)) {
    const fix = 'Select them as "rows" does, since both read the same "extract".';
    yield { key: `${path}.iterate`, problem: 'its rows are of another kind than those of "rows"', fix };
  }
}

export function* sourceErrors(parsed: ParsedSpider): Generator<Problem> {
  for (const placed of everyDirective(parsed)) yield* groundErrors(placed);
  for (const [name, callback] of Object.entries(parsed.callbacks)) yield* listingErrors(name, callback);
}

/** XPath that starts at the top of the page, and has no other branch. */
const FROM_THE_ROOT = /^\s*(?:xpath:)?[\s(]*\/(?!\*.*\*\/)[^|]*$/s;

/** Whether a directive's value may differ from row to row, rather than being the whole page's. */
export function readsRow(directive: Directive, isJsonRow: boolean): boolean {
  const source = jsonOf(directive);
  if (isJsonRow) return source?.from === "scope";
  const selector = source?.from === "selector" ? source.selector : directive.selector;
  return selector !== undefined && !FROM_THE_ROOT.test(selector.source);
}

/** Such rows would all be one row, or none. */
export function* sameRowErrors({ callbacks }: ParsedSpider): Generator<Problem> {
  for (const [name, { rows, extract }] of Object.entries(callbacks)) {
    if (!rows) continue;
    const isJsonRow = rows.json !== undefined;
    // XPath that leaves its row has a warning of its own.
    const mayReadRow = (directive: Directive) => readsRow(directive, isJsonRow) || (!isJsonRow && directive.selector);
    if (Object.values(extract).some(mayReadRow)) continue;
    yield {
      key: `callbacks.${name}.extract`,
      problem: "every field reads the whole page, so all rows would be the same",
      fix: isJsonRow ? 'Give a field only a "json_path".' : 'Give a field "css" or "xpath".',
    };
  }
}

export function* sourceWarnings(parsed: ParsedSpider): Generator<Problem> {
  for (const { key, directive, ground } of everyDirective(parsed)) {
    const isPassedOver = ground !== "ajax json" && directive.kind === "value" && directive.json && !jsonOf(directive);
    if (!isPassedOver) continue;
    const fix = 'To read JSON that a selector finds, write the selector as "embedded_json".';
    yield { key: `${key}.json_path`, problem: "is not used beside a selector", fix };
  }
}
