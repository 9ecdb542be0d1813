import { appendTo } from "../../../core/lists.ts";
import type { Page } from "../../../html/page.ts";
import { collapse } from "../../../html/tree.ts";

function readMetaTags(page: Page): Map<string, string[]> {
  const tags = new Map<string, string[]>();
  for (const { attribs } of page.named("meta")) {
    const content = collapse(attribs.content ?? "");
    if (content === "") continue;
    const names = [attribs.property, attribs.name, attribs["http-equiv"]];
    names.forEach((name, at) => {
      const key = name?.trim().toLowerCase();
      if (key && names.indexOf(name) === at) appendTo(tags, key, content);
    });
  }
  return tags;
}

/** The values of all the meta tags, by their names in lower case. */
export const metaTagsOf = (page: Page): ReadonlyMap<string, string[]> => page.derive(readMetaTags);

/** The values of the meta tags with these names, in the order of the names. */
export function metaValues(page: Page, ...names: string[]): string[] {
  const tags = metaTagsOf(page);
  const values: string[] = [];
  for (const name of names) if (tags.has(name)) for (const value of tags.get(name) ?? []) values.push(value);
  return values;
}

/** Whether the page's Open Graph type is "article". */
export const declaresArticle = (page: Page) => metaTagsOf(page).get("og:type")?.[0] === "article";

/** Whether a link's `rel` has this word. */
export function hasRelation({ attribs }: { attribs: Record<string, string> }, relation: string): boolean {
  const relations = attribs.rel?.toLowerCase() ?? "";
  return relations.includes(relation) && relations.split(/\s+/).includes(relation);
}

const LANGUAGE_AND_COUNTRY = /^[a-z]{2,3}(?:-[a-z]{2}\b)?/;

/** The language that the page declares, such as `de` or `en-gb`. */
export function declaredLanguage(page: Page): string | undefined {
  const declared = page.named("html")[0]?.attribs.lang || metaValues(page, "content-language", "og:locale")[0];
  const tag = declared?.trim().toLowerCase().replace("_", "-") ?? "";
  return LANGUAGE_AND_COUNTRY.exec(tag)?.[0];
}
