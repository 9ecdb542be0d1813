// Tells which pages were made from one template, by the names of their elements.
import { countOf } from "../../selectors/counting.ts";
import type { PageProfile } from "./profile.ts";

const MIN_SHARE_OF_ALL_NAMES = 0.6;
/** A long page has many elements of its own, so it is enough that it has most of the shorter page's. */
const MIN_SHARE_OF_FEWER_NAMES = 0.8;

export function shareTemplate({ elementNames: first }: PageProfile, { elementNames: second }: PageProfile): boolean {
  const shared = countOf([...first], (name) => second.has(name));
  const fewer = Math.min(first.size, second.size);
  const all = first.size + second.size - shared;
  return shared >= fewer * MIN_SHARE_OF_FEWER_NAMES || shared >= all * MIN_SHARE_OF_ALL_NAMES;
}

/** The pages of the template that has the most. A page joins a template if it is like half of its pages. */
export function pagesOfMainTemplate(pages: readonly PageProfile[]): PageProfile[] {
  const templates: PageProfile[][] = [];
  for (const page of pages) {
    const fits = (members: PageProfile[]) =>
      countOf(members, (other) => shareTemplate(other, page)) * 2 >= members.length;
    const template = templates.find(fits);
    if (template) template.push(page);
    else templates.push([page]);
  }
  return templates.sort((a, b) => b.length - a.length)[0] ?? [];
}
