// What the next click on the page is for.
import type { PickTrial, TriedSelector } from "../api/routes.d.ts";
import { oneOf } from "../shell/address.ts";

export interface Target {
  purpose: TriedSelector["purpose"];
  /** A field's name, or the selector of a removal that is being changed. */
  name?: string;
}

const ARTICLE_LABELS = new Map([
  ["title", "Title"],
  ["content", "Body"],
  ["author", "Author"],
  ["published_date", "Date"],
]);

/** As the address has it: `field:price`, `rows` or `remove`. */
export const keyOf = ({ purpose, name }: Target) => (name && purpose !== "rows" ? `${purpose}:${name}` : purpose);

export function targetOf(key: string | undefined, trial: PickTrial | undefined): Target {
  const [, given, name] = /^(\w+)(?::(.+))?$/s.exec(key ?? "") ?? [];
  const purpose = oneOf(["field", "rows", "remove"] as const, given) ?? "field";
  return { purpose, name: name ?? (purpose === "field" ? (trial?.fields[0] ?? "title") : undefined) };
}

export const selectorOf = (trial: PickTrial | undefined, target: Target) =>
  trial?.selectors.find((tried) => keyOf(tried) === keyOf(target));

export const readsArticles = ({ callback }: PickTrial) => callback === null || callback === "parse_article";

export const hasRows = ({ selectors }: PickTrial) => selectors.some(({ purpose }) => purpose === "rows");

/** Whether the extractors find the field when it has no selector. */
export const isAutomatic = ({ purpose, name = "" }: Target, trial: PickTrial) =>
  purpose === "field" && readsArticles(trial) && ARTICLE_LABELS.has(name);

export function labelOf(target: Target, trial: PickTrial): string {
  const { purpose, name = "" } = target;
  if (purpose !== "field") return purpose === "rows" ? "Rows" : "Remove";
  return (isAutomatic(target, trial) && ARTICLE_LABELS.get(name)) || name;
}
