// An article that goes on over several pages.
import { type Article, whyInvalid } from "../core/article.ts";
import { withoutFragment } from "../core/urls.ts";
import type { Page } from "../html/page.ts";
import { findFirst } from "../html/tree.ts";
import type { Settings } from "../spider/settings.ts";
import { type ChainInput, type ChainResult, runChain } from "./chain.ts";
import { joinLeftOut } from "./left-out.ts";
import { fingerprint } from "./metadata/fingerprint.ts";

export function nextPageUrl(
  page: Page,
  { NEXT_PAGE_SELECTOR }: Pick<Settings, "NEXT_PAGE_SELECTOR">,
): string | undefined {
  const [match] = NEXT_PAGE_SELECTOR?.select(page.document, 1) ?? [];
  const url = page.resolve(
    typeof match === "object"
      ? (match.attribs.href ?? findFirst(match, ({ name }) => name === "a")?.attribs.href)
      : match,
  );
  return url && withoutFragment(url);
}

/** A later page often has no headline, and its last may be a single line. */
function continuationOf(page: Page, settings: Settings): Article | null {
  const { title: _title, ...CUSTOM_SELECTORS } = settings.CUSTOM_SELECTORS;
  const answer = {
    failure: { code: "model_unavailable", message: "only an article's first page goes to a model" },
  } as const;
  return runChain(
    { fetched: page, rendered: { page }, answer },
    { ...settings, CUSTOM_SELECTORS, MIN_TITLE_CHARS: 0, MIN_CONTENT_CHARS: 1 },
  ).article;
}

/** The chain on the first page, with the later ones' text joined on before the whole is validated. */
export function runChainOnPages(input: ChainInput, later: readonly Page[], settings: Settings): ChainResult {
  if (later.length === 0) return runChain(input, settings);
  const result = runChain(input, { ...settings, MIN_CONTENT_CHARS: 1 });
  const { article: first, attempts } = result;
  if (!first) return result;
  const parts = [
    ...new Map(
      [first, ...later.flatMap((page) => continuationOf(page, settings) ?? [])].map((part) => [part.content, part]),
    ).values(),
  ];
  const [content, markdown] = [
    parts.map((part) => part.content).join("\n\n"),
    parts.map((part) => part.markdown).join("\n\n"),
  ];
  const invalid = whyInvalid({ title: first.title, content }, settings);
  if (invalid)
    return {
      article: null,
      attempts: attempts.map((attempt) =>
        attempt.outcome === "accepted"
          ? { ...attempt, outcome: "rejected", reason: invalid.code, message: invalid.message }
          : attempt,
      ),
    };
  const [images, videos] = [
    parts.flatMap(({ metadata }) => metadata.images),
    parts.flatMap(({ metadata }) => metadata.videos),
  ];
  const metadata = {
    ...first.metadata,
    markdown,
    images,
    videos,
    fingerprint: fingerprint(content),
    left_out: joinLeftOut(parts),
    pages: parts.map(({ url }) => url),
  };
  return { article: { ...first, content, markdown, metadata }, attempts };
}
