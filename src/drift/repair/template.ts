// Mends the content's selector and `REMOVE_SELECTORS` together, from what today's pages repeat.
import { articleBlocks } from "../../extract/chain.ts";
import { withoutBoilerplate } from "../../extract/site-boilerplate.ts";
import { essence } from "../../extract/words.ts";
import type { Page } from "../../html/page.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { foreignLines } from "../../selectors/fit.ts";
import { lostPassage } from "../../selectors/likeness.ts";
import { isExtracted } from "../../selectors/template/readings.ts";
import { SiteTemplate } from "../../selectors/template/site-template.ts";
import type { Settings } from "../../spider/settings.ts";
import { type Spider, settingPath } from "../../spider/spider.ts";
import { isMost } from "../health/significance.ts";
import { checkedOn, type Mending, MIN_PAGES_TO_VERIFY, repairedSetting, TOLERANCE } from "./mending.ts";

/** A page as it is today, with nothing removed, and the content that was stored for it. */
export interface StoredText {
  page: Page;
  content: string;
}

export interface TemplateRepair {
  /** The spider's settings with the repair. */
  selectors: Pick<Settings, "CUSTOM_SELECTORS" | "REMOVE_SELECTORS">;
  mendings: Mending[];
}

/** The element that holds the content, and the parts of the template that are taken out of it. */
interface ContentSelectors {
  content: string;
  removed: string[];
}

/** How the text that some selectors give compares with the stored one. */
type TextMatch = "agrees" | "has more" | "has less";

function compareText({ page, content }: StoredText, settings: Settings): TextMatch {
  const lines = withoutBoilerplate(articleBlocks(page, settings) ?? [], settings.SITE_BOILERPLATE)
    .map(({ text }) => text)
    .filter((text) => essence(text) !== "");
  if (foreignLines(lines, content).length > 0) return "has more";
  return lines.length === 0 || lostPassage(lines.join("\n"), content).length > 0 ? "has less" : "agrees";
}

function countPages(wanted: TextMatch, texts: readonly StoredText[], tried: ContentSelectors, own: Settings): number {
  const settings: Settings = {
    ...own,
    EXTRACTOR_ORDER: ["custom"],
    MIN_CONTENT_CHARS: 1,
    // Without a title selector, which may be broken too, `custom` depends on the content alone.
    CUSTOM_SELECTORS: { content: selectorOf(tried.content) },
    REMOVE_SELECTORS: tried.removed.map(selectorOf),
  };
  return texts.filter((text) => compareText(text, settings) === wanted).length;
}

/** The stored text says which blocks are content, as the generic extractors do for `new`. */
function* candidatesFor(texts: readonly StoredText[], present: ContentSelectors): Generator<ContentSelectors> {
  const sample = texts.map(({ page, content }) => {
    const stored = essence(content);
    return { page, extracted: new Set(page.blocks.filter(({ text }) => stored.includes(essence(text)))) };
  });
  for (const isEditorial of [false, true]) {
    const template = new SiteTemplate(sample, isEditorial);
    for (const content of new Set([present.content, template.container() ?? present.content])) {
      // What the stored texts have is wanted, however much it looks like a template.
      const unwanted = template.removalsWithin(content).filter(({ sightings }) => !sightings.every(isExtracted));
      yield { content, removed: [...new Set([...present.removed, ...unwanted.map(({ css }) => css)])] };
    }
  }
}

/** The first other selectors that give the stored texts, and on how many pages they do. */
function findBetter(texts: readonly StoredText[], present: ContentSelectors, settings: Settings) {
  for (const tried of candidatesFor(texts, present)) {
    if (tried.content === present.content && tried.removed.length === present.removed.length) continue;
    const agreed = countPages("agrees", texts, tried, settings);
    if (texts.length - agreed <= texts.length * TOLERANCE.mayDiffer) return { ...tried, agreed };
  }
  return undefined;
}

/**
 * Nothing if the present selectors give the stored texts, or if no others do. `contentFault` is what is wrong with the
 * content's selector, where no other selector alone will do.
 */
export function mendTemplate(
  { settings, recipe: [definition] }: Spider,
  texts: readonly StoredText[],
  contentFault: string | undefined,
): TemplateRepair | undefined {
  const content = settings.CUSTOM_SELECTORS.content?.source;
  if (content === undefined || texts.length < MIN_PAGES_TO_VERIFY) return undefined;
  const present = { content, removed: [...new Set(settings.REMOVE_SELECTORS.map(({ source }) => source))] };
  const pagesWithMore = countPages("has more", texts, present, settings);
  if (contentFault === undefined && !isMost(pagesWithMore, texts.length)) return undefined;
  const better = findBetter(texts, present, settings);
  if (!better) return undefined;

  const evidence = checkedOn(texts.length, better.agreed);
  const templateFault = `lets the site's template into the content on ${pagesWithMore || texts.length} of ${texts.length} pages`;
  const mendings: Mending[] = [];
  if (better.content !== present.content) {
    const path = [...settingPath(definition, "CUSTOM_SELECTORS"), "content"];
    mendings.push(repairedSetting({ path, after: better.content }, contentFault ?? templateFault, evidence));
  }
  if (better.removed.length !== present.removed.length) {
    const path = settingPath(definition, "REMOVE_SELECTORS");
    mendings.push(repairedSetting({ path, after: better.removed }, templateFault, evidence));
  }
  const selectors = {
    CUSTOM_SELECTORS: { ...settings.CUSTOM_SELECTORS, content: selectorOf(better.content) },
    REMOVE_SELECTORS: better.removed.map(selectorOf),
  };
  return { selectors, mendings };
}
