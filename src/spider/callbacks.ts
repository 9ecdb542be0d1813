// What a callback's keys say of the pages that it takes.
import type { Directive } from "./directives.ts";
import type { JsonSource } from "./json-source.ts";
import type { Callback } from "./schema.ts";

type Callbacks = Record<string, Callback>;

/** The JSON that a directive reads. A selector, `schema` and `from` win over a `json_path` beside them. */
export function jsonOf(directive: Directive): JsonSource | undefined {
  if (directive.kind === "json_list") return directive.json;
  if (directive.kind !== "value") return undefined;
  const { selector, schema, from, json } = directive;
  return (selector ?? schema ?? from) === undefined ? json : undefined;
}

/** Whether it takes JSON replies, and not HTML pages. */
export function readsJson(callback: Callback | undefined): boolean {
  if (!callback) return false;
  const listing = callback.rows ?? callback.iterate;
  const sources = listing ? [listing.json] : Object.values(callback.extract).map(jsonOf);
  return sources.some((source) => source?.from === "scope");
}

/** Nothing for `parse_article`, and for a page that is only followed. */
export function callbackNamed(name: string | null, { callbacks }: { callbacks: Callbacks }): Callback | undefined {
  return name !== null && Object.hasOwn(callbacks, name) ? callbacks[name] : undefined;
}

/** Whether it, or a callback that its `iterate` leads to, has `rows` or `next`, or reads JSON or a record. */
function leadsToData(name: string, callbacks: Callbacks): boolean {
  const reached = new Set([name]);
  for (const each of reached) {
    const callback = callbackNamed(each, { callbacks });
    if (!callback) continue;
    const { rows, next, iterate, extract } = callback;
    if (rows || next || iterate?.json || Object.values(extract).some(jsonOf)) return true;
    if (iterate) reached.add(iterate.follow.callback);
  }
  return false;
}

interface Routing {
  callbacks: Callbacks;
  rules: readonly { callback?: string | undefined }[];
  settings: { GENERATED_URLS: readonly { callback?: string | undefined }[] };
}

/** The callback for start pages that no rule takes: the first for rows, JSON or records that no rule or listing leads to. */
export function startCallbackOf({ callbacks, rules, settings }: Routing): string | undefined {
  // Without rules, a start page is there for its items, so it may share a template's callback.
  const routes = rules.length > 0 ? [...rules, ...settings.GENERATED_URLS] : [];
  const isReached = (name: string) =>
    routes.some(({ callback }) => callback === name) ||
    Object.entries(callbacks).some(([outer, { iterate }]) => outer !== name && iterate?.follow.callback === name);
  return Object.keys(callbacks).find((name) => leadsToData(name, callbacks) && !isReached(name));
}
