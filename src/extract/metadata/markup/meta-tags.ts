import { appendTo } from "../../../core/lists.ts";
import type { Page } from "../../../html/page.ts";
import { collapse } from "../../../html/tree.ts";

function readMetaTags(page: Page): Map<string, string[]> {
  const tags = new Map<string, string[]>();
  for (const { attribs } of page.named("meta")) {
    const content = collapse(attribs.content ?? "");
    if (content === "") continue;
    for (const name of new Set([attribs.property, attribs.name, attribs["http-equiv"]])) {
      const key = name?.trim().toLowerCase();
      if (key) appendTo(tags, key, content);
    }
  }
  return tags;
}

/** The values of all the meta tags, by their names in lower case. */
export const metaTagsOf = (page: Page): ReadonlyMap<string, string[]> => page.derive(readMetaTags);

/** The values of the meta tags with these names, in the order of the names. */
export function metaValues(page: Page, ...names: string[]): string[] {
  const tags = metaTagsOf(page);
  return names.flatMap((name) => tags.get(name) ?? []);
}

/** Whether the page's Open Graph type is "article". */
export const declaresArticle = (page: Page) => metaValues(page, "og:type")[0] === "article";

/** Whether a link's `rel` has this word. */
export function hasRelation({ attribs }: { attribs: Record<string, string> }, relation: string): boolean {
  return attribs.rel?.toLowerCase().split(/\s+/).includes(relation) ?? false;
}

const LANGUAGE_AND_COUNTRY = /^[a-z]{2,3}(?:-[a-z]{2}\b)?/;

/** The language that the page declares, such as `de` or `en-gb`. */
export function declaredLanguage(page: Page): string | undefined {
  const declared = page.named("html")[0]?.attribs.lang || metaValues(page, "content-language", "og:locale")[0];
  const tag = declared?.trim().toLowerCase().replace("_", "-") ?? "";
  return LANGUAGE_AND_COUNTRY.exec(tag)?.[0];
}
