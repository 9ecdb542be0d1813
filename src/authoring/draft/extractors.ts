// The parts of a new spider that decide which extractors it tries, and whether it needs a browser.
import { DEFAULT_ORDER } from "../../core/extractor-names.ts";
import type { ArticleSelectors } from "../fields/article-selectors.ts";
import { waitSelectorFor } from "../fields/wait-selector.ts";
import type { PageProfile } from "../pages/profile.ts";
import type { Explorer } from "../sample/explorer.ts";
import type { SpiderDraft } from "./draft.ts";

const WAIT_SECONDS = 15;

/** Each way to use a browser, with the steps that it adds before and after the extractors. */
const BROWSER_USES = {
  always: { choice: "a browser", before: ["playwright"], after: [] },
  whereEmpty: { choice: "a browser where a page is empty", before: [], after: ["playwright", "learned"] },
  never: { choice: "no browser", before: [], after: [] },
};

function browserUseOf(explorer: Explorer, renderedPages: number, contentPages: number): keyof typeof BROWSER_USES {
  if (explorer.startNeedsBrowser || renderedPages * 2 > contentPages) return "always";
  return [...explorer.samples.values()].some(({ shell }) => shell) ? "whereEmpty" : "never";
}

/** `pages` are all of the sampled content pages. */
export function draftExtractors(
  draft: SpiderDraft,
  pages: PageProfile[],
  { content, title }: ArticleSelectors["fields"],
  explorer: Explorer,
): void {
  const samples = [...new Set(explorer.samples.values())];
  const rendered = samples.filter(({ profile, shell }) => shell && profile && pages.includes(profile));
  const use = browserUseOf(explorer, rendered.length, pages.length);
  const { choice, before, after } = BROWSER_USES[use];
  draft.setting("EXTRACTOR_ORDER", [...before, ...(content ? ["custom"] : []), ...DEFAULT_ORDER, ...after]);
  const agreed = use === "always" ? rendered.length : pages.length - rendered.length;
  const basis = `${rendered.length} of ${pages.length} sampled content pages were read after their scripts had run`;
  draft.addChoice(choice, { agreed, checked: pages.length }, basis);

  if (use !== "always" || rendered.length !== pages.length) return;
  const ownSelectors = [content, title].flatMap((learned) => learned?.css ?? []);
  const awaited = waitSelectorFor(rendered, ownSelectors);
  if (awaited === undefined) return;
  const comment = "Every sampled page had this once its scripts had run, and none before.";
  draft.setting("PLAYWRIGHT_WAIT_SELECTOR", awaited, comment);
  draft.setting("PLAYWRIGHT_WAIT_TIMEOUT", WAIT_SECONDS);
}
