// An article that goes on over several pages.
import { type Article, whyInvalid } from "../core/article.ts";
import { PageError } from "../core/errors.ts";
import { withoutFragment } from "../core/urls.ts";
import type { Match } from "../html/match.ts";
import type { Page } from "../html/page.ts";
import { findFirst } from "../html/tree.ts";
import type { Settings } from "../spider/settings.ts";
import { type ChainInput, type ChainResult, pluginFailureIn, runChain, shownPage } from "./chain.ts";
import { joinLeftOut } from "./left-out.ts";
import { fingerprint } from "./metadata/fingerprint.ts";
import { withRecord } from "./recorded-article.ts";

/** The selector may match the link, an element around it, or the address itself. */
function addressIn(match: Match | undefined): string | undefined {
  if (typeof match !== "object") return match;
  return match.attribs.href ?? findFirst(match, ({ name }) => name === "a")?.attribs.href;
}

export function nextPageUrl(
  page: Page,
  { NEXT_PAGE_SELECTOR }: Pick<Settings, "NEXT_PAGE_SELECTOR">,
): string | undefined {
  const [match] = NEXT_PAGE_SELECTOR?.select(page.document, 1) ?? [];
  const url = page.resolve(addressIn(match));
  return url && withoutFragment(url);
}

/** A later page often has no headline, and its last may be a single line. @throws PageError if a plugin fails on it */
function continuationOf(page: Page, settings: Settings): Article | null {
  const { title: _title, ...CUSTOM_SELECTORS } = settings.CUSTOM_SELECTORS;
  const answer = {
    failure: { code: "model_unavailable", message: "only an article's first page goes to a model" },
  } as const;
  const { article, attempts } = runChain(
    { fetched: page, rendered: { page }, answer },
    { ...settings, CUSTOM_SELECTORS, MIN_TITLE_CHARS: 0, MIN_CONTENT_CHARS: 1 },
  );
  const pluginFailure = pluginFailureIn(attempts);
  if (pluginFailure) throw PageError.from(pluginFailure);
  return article;
}

function joined(first: Article, parts: readonly Article[]): Article {
  const content = parts.map((part) => part.content).join("\n\n");
  const markdown = parts.map((part) => part.markdown).join("\n\n");
  const metadata = {
    ...first.metadata,
    markdown,
    images: parts.flatMap((part) => part.metadata.images),
    videos: parts.flatMap((part) => part.metadata.videos),
    fingerprint: fingerprint(content),
    left_out: joinLeftOut(parts),
    pages: parts.map(({ url }) => url),
  };
  return { ...first, content, markdown, metadata };
}

/** The chain on the first page, with the later ones' text joined on before the whole is validated. */
function runChainAndJoin(input: ChainInput, later: readonly Page[], settings: Settings): ChainResult {
  if (later.length === 0) return runChain(input, settings);
  const result = runChain(input, { ...settings, MIN_CONTENT_CHARS: 1 });
  const { article: first, attempts } = result;
  if (!first) return result;
  const parts = [first, ...later.flatMap((page) => continuationOf(page, settings) ?? [])];
  // Some sites give the same page for every number past the last.
  const distinct = new Map(parts.map((part) => [part.content, part]));
  const article = joined(first, [...distinct.values()]);
  const invalid = whyInvalid(article, settings);
  if (!invalid) return { article, attempts };
  const rejection = { outcome: "rejected", reason: invalid.code, message: invalid.message } as const;
  return {
    article: null,
    attempts: attempts.map((attempt) => (attempt.outcome === "accepted" ? { ...attempt, ...rejection } : attempt)),
  };
}

/** The article that an item is made of. Its metadata has the pages' record, if there is one. */
export function runChainOnPages(input: ChainInput, later: readonly Page[], settings: Settings): ChainResult {
  return withRecord(runChainAndJoin(input, later, settings), shownPage(input), later, settings);
}
