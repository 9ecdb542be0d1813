// A URL's record, as sentences.
import { fieldsOf, type Item, isBlank } from "../../core/item.ts";
import { statusText } from "../../net/reply.ts";
import type { LinkVerdict } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { UrlRecord } from "../../store/store.ts";

const ORIGINS: Record<string, string> = {
  "json-ld": "the page's JSON-LD",
  microdata: "the page's microdata",
  meta: "a meta tag",
  title: "the page's <title>",
  page: "the visible page",
  script: "a script's data",
  url: "the URL",
  selector: "a selector",
  model: "the language model",
  plugin: "a plugin",
  feed: "the feed that listed it",
};

const minute = (time: string) => `${time.slice(0, 16).replace("T", " ")} UTC`;

function ruleText(index: number | null, { rules }: Spider): string {
  const rule = rules.find((candidate) => candidate.index === index);
  if (!rule || index === null) return index === null ? "The spider's default" : `rules[${index}]`;
  return `${rule.key} (${rule.allow.length > 0 ? `allow: ${rule.allow.map(({ source }) => source).join(", ")}` : "any URL"})`;
}

export function forecast({ route, refusal }: LinkVerdict, spider: Spider): string {
  if (refusal) return `The spider would refuse it: ${refusal.message}.`;
  return `${ruleText(route.rule, spider)} would take it, ${route.callback ? `for ${route.callback}` : "only to follow its links"}.`;
}

/** `spider` is the version that met the URL. */
export function* discoveryOf(record: UrlRecord, spider: Spider): Generator<string> {
  const { foundOn, firstSeenAt, depth, listedDate, rule } = record;
  if (foundOn !== null)
    yield `It was found on ${foundOn}, at depth ${depth}${listedDate ? `, dated ${listedDate}` : ""}; first on ${minute(firstSeenAt)}.`;
  else yield record.version === null ? "It was copied from another database." : "It is a start URL.";
  if (rule !== null) yield `${ruleText(rule, spider)} took it.`;
}

export function* fetchOf(
  { url, fetchedAt, status, attempts, redirectTo }: UrlRecord,
  isFirst: boolean,
  { settings }: Spider,
): Generator<string> {
  if (fetchedAt === null) return;
  if (status !== null && isFirst)
    yield settings.ROBOTSTXT_OBEY ? "robots.txt allowed it." : "robots.txt was not consulted (ROBOTSTXT_OBEY is off).";
  const answer = status === null ? "no reply came" : statusText(status);
  yield `${isFirst ? "It" : url} was fetched on ${minute(fetchedAt)}${attempts > 1 ? `, in ${attempts} tries` : ""}: ${answer}${redirectTo ? `, a redirect to ${redirectTo}` : ""}.`;
}

export function originsOf(item: Item, { settings }: Spider): Record<string, string> {
  const { provenance, _callback: callback } = item.metadata;
  const own = [...Object.keys(settings.CUSTOM_SELECTORS), ...Object.keys(settings.FIELDS)];
  const origin = (name: string) => {
    if (callback !== undefined) return `callback ${callback}`;
    if (name === "content") return Object.hasOwn(settings.FIELDS, name) ? "selector" : item.source;
    return (
      (provenance as Record<string, string | null> | undefined)?.[name] ?? (own.includes(name) ? "selector" : undefined)
    );
  };
  return Object.fromEntries(
    Object.entries(fieldsOf(item)).flatMap(([name, value]) =>
      isBlank(value) || !origin(name) ? [] : [[name, origin(name) as string]],
    ),
  );
}

/** Nothing for a stored page, of whose item there is more to tell. */
function outcomeSentence({ outcome, reason, message, extraction }: UrlRecord): string | undefined {
  const afterColon = message ? `: ${message}` : "";
  if (outcome === "stored") return undefined;
  if (outcome === "queued")
    return `It is waiting for the next crawl${message ? `, after this fault${afterColon}` : ""}.`;
  if (reason === "no_rows") return `It has no rows${afterColon}.`;
  if (outcome === "followed") return `It was fetched only for its links${afterColon}.`;
  const verb = outcome === "failed" ? "failed" : `was ${outcome}`;
  // The extractors' own sentences have given the cause already, unless it came after one of them was accepted.
  const isToldAlready = extraction.length > 0 && extraction.at(-1)?.outcome !== "accepted";
  return `It ${verb}${isToldAlready ? "" : afterColon}.`;
}

export function* endOf(record: UrlRecord, item: Item | undefined, origins: Record<string, string>): Generator<string> {
  for (const { extractor, outcome, message } of record.extraction)
    yield `The extractor ${extractor}: ${outcome}${message ? `, as ${message}` : ""}.`;
  const sentence = outcomeSentence(record);
  if (sentence) yield sentence;
  if (!item) return;
  yield `${record.outcome === "stored" ? "It is stored as" : "An earlier fetch gave"} item ${item.id}, with source ${item.source}.`;
  for (const [name, origin] of Object.entries(origins)) yield `Its ${name} came from ${ORIGINS[origin] ?? origin}.`;
}
