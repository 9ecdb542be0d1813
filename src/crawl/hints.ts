// What a crawl's counts suggest that its user should do next.

import { garbledAdvice } from "../core/garbled.ts";
import { lossAdvice } from "../core/left-out.ts";
import { askingWhy, nextStep } from "../core/next-steps.ts";
import type { OptionName } from "../core/option-names.ts";
import { REASONS, type ReasonCode, type ReasonData } from "../core/outcomes.ts";
import { startCallbackOf } from "../spider/callbacks.ts";
import type { Spider } from "../spider/spider.ts";
import type { UnconfirmedRows } from "../store/frontier.ts";
import { leftForHostDown } from "../store/run-progress.ts";
import type { ReasonCount } from "../store/tally.ts";
import { adviceFor, restoreReason } from "./advice.ts";
import type { RunResult } from "./runner.ts";

const MAX_HOSTS_NAMED = 3;

export function whyIncomplete({ hosts_down }: RunResult): string {
  const hosts = Object.keys(hosts_down);
  const more = hosts.length > MAX_HOSTS_NAMED ? ` and ${hosts.length - MAX_HOSTS_NAMED} more` : "";
  const left = Object.values(hosts_down).reduce((sum, count) => sum + count, 0);
  return leftForHostDown(left, hosts.slice(0, MAX_HOSTS_NAMED).join(", ") + more);
}

export interface HintOptions {
  optionName: OptionName;
  dataOf(reason: ReasonCount): ReasonData | undefined;
  /** The keys of the fields that were empty in every row. */
  blankFields: string[];
}

/** Every site has links to other sites and to pictures, so those say least. Other reasons weigh 1. */
const WEIGHTS: Partial<Record<ReasonCode, number>> = { off_site: 0.001, file_type: 0.0001, no_rule: 0.01, denied: 0.1 };
/** Counts stop mattering here, so that no number of links outweighs one reason of a heavier kind. */
const MAX_WEIGHED_COUNT = 9;

function weightOf({ reason, count }: ReasonCount): number {
  return Math.min(count, MAX_WEIGHED_COUNT) * (WEIGHTS[reason] ?? 1);
}

function adviceOn(cause: ReasonCount, spider: Spider, { optionName, dataOf }: HintOptions): string | undefined {
  const { reason: code, url, message } = cause;
  return adviceFor(restoreReason({ url, code, message, ...dataOf(cause) }, spider), url, spider, optionName);
}

/** `advise` says what to do about the cause, unless another hint does. */
function likeliestCause(spider: Spider, result: RunResult, advise: (cause: ReasonCount) => string | undefined): string {
  const [cause] = result.reasons.toSorted((a, b) => weightOf(b) - weightOf(a) || b.count - a.count);
  if (!cause)
    return 'Nothing was stored. The likeliest cause: no page that was fetched has a link for a rule with a callback. If scripts add the links, put "playwright" first in EXTRACTOR_ORDER.';
  const sentences = [
    `Nothing was stored. The likeliest cause is ${cause.reason}: ${REASONS[cause.reason]}`,
    advise(cause),
    `${askingWhy(spider, cause.url)} tells more.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function met({ reasons }: RunResult, ...codes: ReasonCode[]): boolean {
  return reasons.some(({ reason }) => codes.includes(reason));
}

/** Earlier crawls spared it some requests, so few items are no fault. */
const isQuiet = (result: RunResult) => met(result, "known", "not_modified", "nothing_new");
const wasPutOff = (result: RunResult) => met(result, "host_down", "rate_limited");
const isEmpty = ({ items, state }: RunResult) => items === 0 && state === "finished";

function hasNothingNew(result: RunResult): boolean {
  const { changes } = result;
  return isQuiet(result) && !wasPutOff(result) && changes.new + changes.changed + changes.removed === 0;
}

function reachedNoCallback(result: RunResult): boolean {
  const reachedOne = result.outcomes.rejected > 0 || met(result, "plugin_error");
  return isEmpty(result) && !isQuiet(result) && met(result, "no_rule") && !reachedOne;
}

function mayNeedBrowser({ settings }: Spider, result: RunResult): boolean {
  const hasBlankPages = met(result, "app_shell") || (isEmpty(result) && met(result, "no_content", "too_short"));
  return hasBlankPages && !settings.EXTRACTOR_ORDER.includes("playwright");
}

/** The hints that apply, each for a pattern in the counts. */
function specificHints(spider: Spider, result: RunResult, optionName: OptionName): string[] {
  const hasRules = spider.rules.length > 0;
  const hints = [
    {
      applies: result.state === "interrupted",
      text: spider.caller ? "The next crawl resumes it." : "Run the same command again to resume.",
    },
    {
      applies: met(result, "host_down"),
      text: "Crawl again when the host is back, to fetch what is left. To sit out longer outages, raise HOST_DOWN_WAIT.",
    },
    {
      applies: met(result, "rate_limited"),
      text: 'A host asked for a long pause, so its requests are left for a crawl after that. "scrapai pauses" shows its end, and "scrapai pauses lift HOST" ends it now.',
    },
    {
      applies: !hasRules && startCallbackOf(spider) === undefined && met(result, "no_rule"),
      text: 'The spider has no rules, so no link was followed. To crawl the site, add "rules": [{"callback": "parse_article"}].',
    },
    {
      applies: hasNothingNew(result),
      text: `Nothing is new. Links that gave an item before are skipped; ${optionName("resetDeltafetch")} fetches them again.`,
    },
    {
      applies: hasRules && reachedNoCallback(result),
      text: "No link reached a rule with a callback. Compare the rules' allow patterns with the URL under no_rule.",
    },
    {
      applies: mayNeedBrowser(spider, result),
      text: 'If scripts fill these pages in, add "playwright" to EXTRACTOR_ORDER.',
    },
    {
      applies: result.items > 0 && met(result, "too_short"),
      text: `Some pages have too short a title or text. To store them, lower MIN_TITLE_CHARS or MIN_CONTENT_CHARS, and ${nextStep("reextract", spider)}.`,
    },
    {
      applies: met(result, "trap"),
      text: "The links under trap seemed to lead on without end, and were left out. To follow them, set ESCAPE_TRAPS to false and bound the crawl with DEPTH_LIMIT.",
    },
    {
      applies: met(result, "unlinked"),
      text: `The archive has more pages for this spider, to which no link led. ${optionName("unlinked")} takes those too.`,
    },
    {
      applies: result.state === "failed" && met(result, "off_site"),
      text: "If that host is the site's new address, add it to allowed_domains.",
    },
  ];
  return hints.filter(({ applies }) => applies).map(({ text }) => text);
}

function repeatedAdvice({ repeated_rows: count }: RunResult): string | undefined {
  if (!count) return undefined;
  const subject = count === 1 ? "1 more row repeats another" : `${count} more rows repeat others`;
  return `${subject} in every field, and equal rows are one item. To keep them apart, add a field in which they differ to extract, and to rows.key if there is one.`;
}

function blankAdvice(spider: Spider, keys: string[]): string | undefined {
  if (keys.length === 0) return undefined;
  return `No row has a value for ${keys.join(", ")}. If the site shows one, check the selector and the processors, or ${nextStep("repair", spider)}.`;
}

export function unconfirmedAdvice(rows: UnconfirmedRows | undefined): string | undefined {
  if (!rows) return undefined;
  const subject =
    rows.count === 1 ? "1 stored row was not seen, and is" : `${rows.count} stored rows were not seen, and are`;
  return `${subject} not marked as removed, since a listing was not read to its end: ${rows.url}: ${rows.message}`;
}

export function hintsFor(spider: Spider, result: RunResult, options: HintOptions): string[] {
  const hints = [
    ...specificHints(spider, result, options.optionName),
    blankAdvice(spider, options.blankFields),
    repeatedAdvice(result),
    unconfirmedAdvice(result.unconfirmed_rows),
    lossAdvice(spider, result.lost_much),
    garbledAdvice(spider, result.garbled),
  ].filter((hint) => hint !== undefined);
  const foundNothing = result.items === 0 && !isQuiet(result) && !wasPutOff(result) && result.state !== "interrupted";
  if (!foundNothing) return hints;
  const advise = (cause: ReasonCount) => (hints.length > 0 ? undefined : adviceOn(cause, spider, options));
  return [likeliestCause(spider, result, advise), ...hints];
}
