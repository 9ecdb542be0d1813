import type { Page } from "../../html/page.ts";
import { collapse } from "../../html/tree.ts";

function readMetaTags(page: Page): Map<string, string[]> {
  const tags = new Map<string, string[]>();
  for (const { attribs } of page.named("meta")) {
    const content = collapse(attribs.content ?? "");
    if (content === "") continue;
    for (const name of new Set([attribs.property, attribs.name, attribs["http-equiv"]])) {
      const key = name?.trim().toLowerCase();
      if (key && !tags.get(key)?.push(content)) tags.set(key, [content]);
    }
  }
  return tags;
}

/** The values of the meta tags with these names, in the order of the names. */
export function metaValues(page: Page, ...names: string[]): string[] {
  const tags = page.derive(readMetaTags);
  return names.flatMap((name) => tags.get(name) ?? []);
}

export function hasRelation({ attribs }: { attribs: Record<string, string> }, relation: string): boolean {
  return attribs.rel?.toLowerCase().split(/\s+/).includes(relation) ?? false;
}

/** The language that the page declares, in lower case. */
export function declaredLanguage(page: Page): string | undefined {
  const declared = page.named("html")[0]?.attribs.lang || metaValues(page, "content-language", "og:locale")[0];
  return /^[a-z]{2,3}(?:-[a-z]{2}\b)?/.exec(declared?.trim().toLowerCase().replace("_", "-") ?? "")?.[0];
}
