// Mends the content's selector and `REMOVE_SELECTORS` together, from what today's pages repeat.
import { articleBlocks } from "../../extract/chain.ts";
import { withoutBoilerplate } from "../../extract/site-boilerplate.ts";
import { essence } from "../../extract/words.ts";
import type { Page } from "../../html/page.ts";
import type { Evidence } from "../../selectors/choose.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { foreignLines } from "../../selectors/fit.ts";
import { lostPassage } from "../../selectors/likeness.ts";
import { Frame } from "../../selectors/template/frame.ts";
import { isExtracted } from "../../selectors/template/readings.ts";
import type { Settings } from "../../spider/settings.ts";
import { settingPath } from "../../spider/spider.ts";
import { isMost } from "../health/alteration.ts";
import { type Edit, type Mending, MIN_PAGES, TOLERANCE } from "./mend.ts";

/** A page as it is today, with nothing removed, and the content that was stored for it. */
export interface StoredText {
  page: Page;
  content: string;
}

export interface Reframing {
  selectors: Pick<Settings, "CUSTOM_SELECTORS" | "REMOVE_SELECTORS">;
  mendings: Mending[];
}

type Verdict = "agrees" | "has more" | "has less";

function verdictOn({ page, content }: StoredText, settings: Settings): Verdict {
  const blocks = articleBlocks(page, { ...settings, EXTRACTOR_ORDER: ["custom"], MIN_CONTENT_CHARS: 1 }) ?? [];
  const lines = withoutBoilerplate(blocks, settings.SITE_BOILERPLATE)
    .map(({ text }) => text)
    .filter((text) => essence(text) !== "");
  if (foreignLines(lines, content).length > 0) return "has more";
  return lines.length === 0 || lostPassage(lines.join("\n"), content).length > 0 ? "has less" : "agrees";
}

const countOf = (wanted: Verdict, texts: readonly StoredText[], settings: Settings) =>
  texts.filter((text) => verdictOn(text, settings) === wanted).length;

function withSelectors(settings: Settings, content: string, removed: readonly string[]): Settings {
  return {
    ...settings,
    // Without a title selector, which may be broken too, `custom` depends on the content alone.
    CUSTOM_SELECTORS: { content: selectorOf(content) },
    REMOVE_SELECTORS: [...new Set([...settings.REMOVE_SELECTORS.map(({ source }) => source), ...removed])].map(
      selectorOf,
    ),
  };
}

/** The stored text says which blocks are content, as the generic extractors do for `new`. */
function* candidatesFor(texts: readonly StoredText[], settings: Settings, present: string): Generator<Settings> {
  const sample = texts.map(({ page, content }) => {
    const stored = essence(content);
    return { page, extracted: new Set(page.blocks.filter(({ text }) => stored.includes(essence(text)))) };
  });
  for (const isEditorial of [false, true]) {
    const frame = new Frame(sample, isEditorial);
    for (const content of new Set([present, frame.container() ?? present])) {
      // What the stored texts have is wanted, however much it looks like a template.
      const unwanted = frame.removalsWithin(content).filter(({ sightings }) => !sightings.every(isExtracted));
      yield withSelectors(
        settings,
        content,
        unwanted.map(({ css }) => css),
      );
    }
  }
}

/**
 * Nothing if the present selectors give the stored texts, or if no others do. `contentFault` is what is wrong with the
 * content's selector, where no other selector alone will do.
 */
export function mendTemplate(
  definition: Record<string, unknown>,
  settings: Settings,
  texts: readonly StoredText[],
  contentFault: string | undefined,
): Reframing | undefined {
  const present = settings.CUSTOM_SELECTORS.content?.source;
  if (present === undefined || texts.length < MIN_PAGES) return undefined;
  const swollen = countOf("has more", texts, withSelectors(settings, present, []));
  if (contentFault === undefined && !isMost(swollen, texts.length)) return undefined;
  for (const tried of candidatesFor(texts, settings, present)) {
    const agreed = countOf("agrees", texts, tried);
    if (texts.length - agreed > texts.length * TOLERANCE.mayDiffer) continue;
    const evidence: Evidence = { learned_from: 0, checked_on: texts.length, agreed };
    const mended = (edit: Edit, fault: string): Mending => ({
      path: edit.path,
      state: "repaired",
      misleads: false,
      fault,
      edits: [edit],
      evidence,
    });
    const content = tried.CUSTOM_SELECTORS.content?.source;
    const removed = tried.REMOVE_SELECTORS.map(({ source }) => source);
    const letsIn = `lets the site's template into the content on ${swollen || texts.length} of ${texts.length} pages`;
    const contentPath = [...settingPath(definition, "CUSTOM_SELECTORS"), "content"];
    const mendings = [
      ...(content === present ? [] : [mended({ path: contentPath, after: content }, contentFault ?? letsIn)]),
      ...(removed.length === settings.REMOVE_SELECTORS.length
        ? []
        : [mended({ path: settingPath(definition, "REMOVE_SELECTORS"), after: removed }, letsIn)]),
    ];
    const CUSTOM_SELECTORS = { ...settings.CUSTOM_SELECTORS, ...tried.CUSTOM_SELECTORS };
    if (mendings.length > 0)
      return { selectors: { CUSTOM_SELECTORS, REMOVE_SELECTORS: tried.REMOVE_SELECTORS }, mendings };
  }
  return undefined;
}
