// The selectors that a spider reads a page with, and where its definition has each.
import { type Path, valueAt } from "../../core/difference.ts";
import type { Selector } from "../../html/selector.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import type { Directive, Directives } from "../../spider/directives.ts";
import { type Spider, settingPath } from "../../spider/spider.ts";
import { isRecord } from "../../spider/values.ts";
import type { Purpose } from "./pick.ts";

export interface SelectorInUse {
  purpose: Purpose;
  /** A field's name as an item has it. For `remove`, the selector itself. */
  name: string;
  selector: Selector;
  path: Path;
  /** Absent for a field of `CUSTOM_SELECTORS`, which counts only on a page that `custom` reads. */
  directive?: Directive;
}

const SECTION_CALLBACK = /^parse_section_(\d+)$/;

/** `CUSTOM_SELECTORS` has its own name for the date. */
export const customKeyOf = (field: string) => (field === "published_date" ? "date" : field);
export const fieldOfCustomKey = (key: string) => (key === "date" ? "published_date" : key);

/** Where a field of `FIELDS` is written, or would be. A section's directive wins over the setting's. */
export function articleFieldPath({ recipe: [definition] }: Spider, name: string): Path {
  const isAuto = (value: unknown) => typeof value === "string";
  const addsField = (section: unknown) => {
    const extract = valueAt(section, ["extract"]);
    return isRecord(extract) && Object.values(extract).some(isAuto) && isRecord(valueAt(extract, [name]));
  };
  const section = Array.isArray(definition.sections) ? definition.sections.findIndex(addsField) : -1;
  if (section >= 0) return ["sections", section, "extract", name];
  const hasFields = (path: Path) => Object.keys(valueAt(definition, path) ?? {}).length > 0;
  const usual = settingPath(definition, "FIELDS");
  return [...([usual, settingPath(definition, "FIELD_EXTRACT")].find(hasFields) ?? usual), name];
}

/** Where a callback's fields are written. A section's callback is not among the written ones. */
export function extractPath({ recipe: [definition] }: Spider, callback: string): Path {
  const section = SECTION_CALLBACK.exec(callback)?.[1];
  const isOfSection = section !== undefined && valueAt(definition, ["callbacks", callback]) === undefined;
  return isOfSection ? ["sections", Number(section) - 1, "extract"] : ["callbacks", callback, "extract"];
}

/** An AJAX list's selector is read in its reply, and not on the page. */
function fieldsWithSelectors(directives: Directives, pathOf: (name: string) => Path): SelectorInUse[] {
  return Object.entries(directives).flatMap(([name, directive]) => {
    const { selector, kind } = directive;
    return selector && kind !== "ajax" ? { purpose: "field", name, selector, path: pathOf(name), directive } : [];
  });
}

function articleSelectors(spider: Spider): SelectorInUse[] {
  const { CUSTOM_SELECTORS, FIELDS } = spider.settings;
  const ofFields = fieldsWithSelectors(FIELDS, (name) => articleFieldPath(spider, name));
  const ofCustom = Object.entries(CUSTOM_SELECTORS).map(([key, selector]): SelectorInUse => {
    const path = [...settingPath(spider.recipe[0], "CUSTOM_SELECTORS"), key];
    return { purpose: "field", name: fieldOfCustomKey(key), selector, path };
  });
  return [...ofCustom.filter(({ name }) => !ofFields.some((field) => field.name === name)), ...ofFields];
}

function callbackSelectors(spider: Spider, name: string): SelectorInUse[] {
  const callback = callbackNamed(name, spider);
  if (!callback) return articleSelectors(spider);
  const fields = fieldsWithSelectors(callback.extract, (field) => [...extractPath(spider, name), field]);
  const selector = (callback.rows ?? callback.iterate)?.selector;
  if (!selector) return fields;
  const path = ["callbacks", name, callback.rows ? "rows" : "iterate", "selector"];
  return [{ purpose: "rows", name: "rows", selector, path }, ...fields];
}

export function selectorsInUse(spider: Spider, callback: string): SelectorInUse[] {
  const path = settingPath(spider.recipe[0], "REMOVE_SELECTORS");
  const removals = spider.settings.REMOVE_SELECTORS.map(
    (selector): SelectorInUse => ({ purpose: "remove", name: selector.source, selector, path }),
  );
  return [...callbackSelectors(spider, callback), ...removals];
}

export const findInUse = (all: readonly SelectorInUse[], purpose: Purpose, name: string | undefined) =>
  all.find((used) => used.purpose === purpose && (purpose === "rows" || used.name === name));
