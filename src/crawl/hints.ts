// What a crawl's counts suggest that its user should do next.
import { garbledAdvice } from "../core/garbled.ts";
import { lossAdvice } from "../core/left-out.ts";
import { REASONS, type ReasonCode } from "../core/outcomes.ts";
import type { Spider } from "../spider/spider.ts";
import { leftForHostDown } from "../store/run-progress.ts";
import { adviceFor } from "./advice.ts";
import type { RunResult } from "./runner.ts";

export function whyNothingFetched({ reasons: [first], stop_reason }: RunResult): string {
  if (first) return `No page could be fetched. ${first.url}: ${first.message ?? first.reason}.`;
  return `No page could be fetched${stop_reason === "timeout" ? " before the timeout" : ""}.`;
}

const MAX_HOSTS_NAMED = 3;

export function whyIncomplete({ hosts_down }: RunResult): string {
  const hosts = Object.keys(hosts_down);
  const more = hosts.length > MAX_HOSTS_NAMED ? ` and ${hosts.length - MAX_HOSTS_NAMED} more` : "";
  const left = Object.values(hosts_down).reduce((sum, count) => sum + count, 0);
  return leftForHostDown(left, hosts.slice(0, MAX_HOSTS_NAMED).join(", ") + more);
}

/** Every site has links to other sites and to pictures, so those say least. */
const WEIGHTS: Partial<Record<ReasonCode, number>> = { off_site: 0.001, file_type: 0.0001, no_rule: 0.01, denied: 0.1 };

function likeliestCause(spider: Spider, { reasons }: RunResult, hasAdvice: boolean): string[] {
  const weight = ({ reason, count }: RunResult["reasons"][number]) =>
    Math.min(count, 9) * (WEIGHTS[reason] ?? 1) + count / 1e9;
  const [cause] = [...reasons].sort((a, b) => weight(b) - weight(a));
  if (!cause)
    return [
      'Nothing was stored. The likeliest cause: no page that was fetched has a link for a rule with a callback. If scripts add the links, put "playwright" first in EXTRACTOR_ORDER.',
    ];
  const { reason: code, url, message } = cause;
  const advice = hasAdvice ? undefined : adviceFor({ code, message: message ?? "" }, url, spider);
  return [
    [
      `Nothing was stored. The likeliest cause is ${code}: ${REASONS[code]}`,
      advice,
      `"scrapai why ${spider.name} ${url}" tells more.`,
    ]
      .filter(Boolean)
      .join(" "),
  ];
}

export function hintsFor(spider: Spider, result: RunResult): string[] {
  const met = (code: ReasonCode) => result.reasons.some(({ reason }) => reason === code);
  const isQuiet = met("known") || met("not_modified") || met("nothing_new");
  const wasPutOff = met("host_down") || met("rate_limited");
  const isEmpty = result.items === 0 && result.state === "finished";
  const hints: [applies: boolean, hint: string][] = [
    [result.state === "interrupted", "Run the same command again to resume."],
    [
      met("host_down"),
      "Crawl again when the host is back, to fetch what is left. To sit out longer outages, raise HOST_DOWN_WAIT.",
    ],
    [
      met("rate_limited"),
      'A host asked for a long pause, so its requests are left for a crawl after that. "scrapai pauses" shows its end, and "scrapai pauses lift HOST" ends it now.',
    ],
    [
      spider.rules.length === 0 && met("no_rule"),
      'The spider has no rules, so no link was followed. To crawl the site, add "rules": [{"callback": "parse_article"}].',
    ],
    [
      isQuiet && !wasPutOff && result.changes.new + result.changes.changed + result.changes.removed === 0,
      "Nothing is new. Links that gave an item before are skipped; --reset-deltafetch fetches them again.",
    ],
    [
      isEmpty && !isQuiet && met("no_rule") && spider.rules.length > 0 && result.outcomes.rejected === 0,
      "No link reached a rule with a callback. Compare the rules' allow patterns with the URL under no_rule.",
    ],
    [
      (met("app_shell") || (isEmpty && (met("no_content") || met("too_short")))) &&
        !spider.settings.EXTRACTOR_ORDER.includes("playwright"),
      'If scripts fill these pages in, add "playwright" to EXTRACTOR_ORDER.',
    ],
    [
      result.items > 0 && met("too_short"),
      `Some pages have too short a title or text. To store them, lower MIN_TITLE_CHARS or MIN_CONTENT_CHARS, and run "scrapai reextract ${spider.name}".`,
    ],
    [
      met("trap"),
      "The links under trap seemed to lead on without end, and were left out. To follow them, set ESCAPE_TRAPS to false and bound the crawl with DEPTH_LIMIT.",
    ],
    [
      result.state === "failed" && met("off_site"),
      "If that host is the site's new address, add it to allowed_domains.",
    ],
  ];
  const given = hints.filter(([applies]) => applies).map(([, hint]) => hint);
  const aboutLoss = lossAdvice(spider.name, result.lost_much);
  if (aboutLoss) given.push(aboutLoss);
  const aboutCharset = garbledAdvice(spider.name, result.garbled);
  if (aboutCharset) given.push(aboutCharset);
  const foundNothing = result.items === 0 && !isQuiet && !wasPutOff && result.state !== "interrupted";
  return foundNothing ? [...likeliestCause(spider, result, given.length > 0), ...given] : given;
}
