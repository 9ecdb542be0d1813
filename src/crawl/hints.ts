// What a crawl's counts suggest that its user should do next.
import type { ReasonCode } from "../core/outcomes.ts";
import type { Spider } from "../spider/spider.ts";
import type { RunResult } from "./runner.ts";

export function whyNothingFetched({ reasons: [first], stop_reason }: RunResult): string {
  if (first) return `No page could be fetched. ${first.url}: ${first.message ?? first.reason}.`;
  return `No page could be fetched${stop_reason === "timeout" ? " before the timeout" : ""}.`;
}

export function hintsFor(spider: Spider, result: RunResult): string[] {
  const met = (code: ReasonCode) => result.reasons.some(({ reason }) => reason === code);
  const isEmpty = result.items === 0 && result.state === "finished";
  const hints: [applies: boolean, hint: string][] = [
    [result.state === "interrupted", "Run the same command again to resume."],
    [
      spider.rules.length === 0 && met("no_rule"),
      'The spider has no rules, so no link was followed. To crawl the site, add "rules": [{"callback": "parse_article"}].',
    ],
    [
      met("known") && result.changes.new + result.changes.changed === 0,
      "Nothing is new. Links that gave an item before are skipped; --reset-deltafetch fetches them again.",
    ],
    [
      isEmpty && !met("known") && met("no_rule") && spider.rules.length > 0 && result.outcomes.rejected === 0,
      "No link reached a rule with a callback. Compare the rules' allow patterns with the URL under no_rule.",
    ],
    [
      (met("app_shell") || (isEmpty && (met("no_content") || met("too_short")))) &&
        !spider.settings.EXTRACTOR_ORDER.includes("playwright"),
      'If scripts fill these pages in, add "playwright" to EXTRACTOR_ORDER.',
    ],
    [
      result.state === "failed" && met("off_site"),
      "If that host is the site's new address, add it to allowed_domains.",
    ],
  ];
  return hints.filter(([applies]) => applies).map(([, hint]) => hint);
}
