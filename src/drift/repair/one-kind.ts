// Goes through the selectors that one kind of item comes from.
import { pathText } from "../../core/difference.ts";
import { without } from "../../html/without.ts";
import type { Spider } from "../../spider/spider.ts";
import { ARTICLE_KIND } from "../health/marks.ts";
import { isRequired, mendCustomSelectors } from "./custom-selectors.ts";
import { mendDirectives } from "./directives.ts";
import type { Mending } from "./mending.ts";
import { mendTemplate, type StoredText } from "./template.ts";
import type { StoredKind } from "./witnesses.ts";

const isContent = ({ path }: Mending) => path.at(-2) === "CUSTOM_SELECTORS" && path.at(-1) === "content";

/** Each field on its own, on the pages as a crawl reads them: after `REMOVE_SELECTORS`. */
function mendFields(spider: Spider, stored: StoredKind): Mending[] {
  const { REMOVE_SELECTORS } = spider.settings;
  const witnesses = stored.witnesses.map((witness) => ({ ...witness, page: without(witness.page, REMOVE_SELECTORS) }));
  const cleaned = { ...stored, witnesses };
  const custom = stored.kind === ARTICLE_KIND ? mendCustomSelectors(spider, cleaned) : [];
  return [...custom, ...mendDirectives(spider, cleaned)];
}

function selectedTexts({ witnesses }: StoredKind): StoredText[] {
  return witnesses.flatMap(({ page, past: { values } }) =>
    values.source === "custom" && values.content ? { page, content: values.content } : [],
  );
}

/** A selector that stays broken is no objection if the article can do without it, and it was broken `before` too. */
function objectsToTemplate(mending: Mending, before: Mending[]): boolean {
  if (mending.state !== "unverified") return false;
  const wasBroken = before.some(
    ({ state, path }) => state === "unverified" && pathText(path) === pathText(mending.path),
  );
  return isRequired(mending) || mending.misleads || !wasBroken;
}

export function mendKind(spider: Spider, stored: StoredKind): Mending[] {
  const mendings = mendFields(spider, stored);
  const content = mendings.find(isContent);
  if (!content || content.state === "repaired") return mendings;
  const contentFault = content.state === "working" ? undefined : content.fault;
  const template = mendTemplate(spider, selectedTexts(stored), contentFault);
  if (!template) return mendings;
  // Elements are removed before any field is read, so every field must be verified again without them.
  const withTemplate = mendFields({ ...spider, settings: { ...spider.settings, ...template.selectors } }, stored);
  if (withTemplate.some((mending) => objectsToTemplate(mending, mendings))) return mendings;
  const hasNewContent = template.mendings.some(isContent);
  const others = hasNewContent ? withTemplate.filter((mending) => !isContent(mending)) : withTemplate;
  return [...others, ...template.mendings];
}
