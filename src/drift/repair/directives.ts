// Mends the directives of a callback, or those of an article's `FIELDS`.
import { type Path, valueAt } from "../../core/difference.ts";
import { jsonOf } from "../../spider/callbacks.ts";
import type { Directive, ListDirective } from "../../spider/directives.ts";
import { type Spider, settingPath } from "../../spider/spider.ts";
import { ARTICLE_KIND, type ItemMark, storedName } from "../health/marks.ts";
import { mendJsonDirective } from "./json-directive.ts";
import { finishOf } from "./listing/found-rows.ts";
import type { Mending } from "./mending.ts";
import { mendRowSelector } from "./nested-rows.ts";
import { type DirectiveCase, mendValueDirective } from "./value-directive.ts";
import { FIELDS_WITH_FALLBACK, knownValues, type StoredKind } from "./witnesses.ts";

/** The sections whose directives go to the article, since they leave a field to "auto". */
function articleSections(definition: Record<string, unknown>): Path[] {
  const sections = Array.isArray(definition.sections) ? definition.sections : [];
  const isAuto = (value: unknown) => /^\s*auto\s*$/i.test(String(value));
  return sections
    .map((_, index) => ["sections", index, "extract"])
    .filter((place) => Object.values(valueAt(definition, place) ?? {}).some(isAuto));
}

function placesOfDirectives(definition: Record<string, unknown>, kind: string): Path[] {
  if (kind === ARTICLE_KIND)
    return [
      ...articleSections(definition),
      settingPath(definition, "FIELDS"),
      settingPath(definition, "FIELD_EXTRACT"),
    ];
  const sectionNumber = Number(/^parse_section_(\d+)$/.exec(kind)?.[1]);
  return [
    ["callbacks", kind, "extract"],
    ["sections", sectionNumber - 1, "extract"],
  ];
}

/** Where the directive is written. */
function pathOf(definition: Record<string, unknown>, kind: string, name: string): Path {
  const paths = placesOfDirectives(definition, kind).map((place) => [...place, name]);
  return paths.find((path) => typeof valueAt(definition, path) === "object") as Path;
}

function mendList(list: DirectiveCase<ListDirective>): Mending[] {
  const { mending, rows } = mendRowSelector(list);
  if (!rows) return [mending];
  const inner = Object.entries(list.directive.fields).flatMap(([name, directive]) => {
    const known = rows.map(({ row, ...place }) => ({ ...place, wanted: row?.[name] ?? null }));
    const path = [...list.path, "extract", name];
    return mendDirective({ name, directive, definition: list.definition, path, known });
  });
  return [mending, ...inner];
}

/** Nothing for a field that is not read from the page. */
function mendDirective(field: DirectiveCase): Mending[] {
  const { name, directive } = field;
  if (directive.kind === "list") return mendList({ ...field, directive });
  if (directive.kind === "ajax" || name === "url") return [];
  const json = jsonOf(directive);
  // A record's value is still on the page when no record is found, as one from schema.org is.
  if (json && (json.from !== "record" || directive.kind === "json_list"))
    return [mendJsonDirective({ ...field, directive }, json)];
  const isReadFromPage = directive.kind === "value" && (directive.selector ?? directive.schema ?? json);
  return isReadFromPage ? [mendValueDirective({ ...field, directive })] : [];
}

/** Where `CUSTOM_SELECTORS` has the same selector for the field as `FIELDS` has, the two are changed together. */
function withCustomSelector(mending: Mending, name: string, { settings, recipe: [definition] }: Spider): Mending {
  const newCss = mending.edits.find(({ path }) => path.at(-1) === "css")?.after;
  const oldCss = settings.FIELDS[name]?.selector?.source;
  const field = Object.keys(settings.CUSTOM_SELECTORS).find(
    (key) => storedName(key) === name && settings.CUSTOM_SELECTORS[key]?.source === oldCss,
  );
  if (newCss === undefined || field === undefined) return mending;
  const edit = { path: [...settingPath(definition, "CUSTOM_SELECTORS"), field], after: newCss };
  return { ...mending, edits: [...mending.edits, edit] };
}

export function mendDirectives(spider: Spider, stored: StoredKind): Mending[] {
  const [definition] = spider.recipe;
  const { kind } = stored;
  const mendField = (name: string, directive: Directive, mark: ItemMark) => {
    const known = knownValues(mark, stored).map((value) => ({ ...value, root: value.page.document }));
    const path = pathOf(definition, kind, name);
    return mendDirective({ name, directive, definition, path, known, finish: finishOf(name) });
  };
  if (kind !== ARTICLE_KIND) {
    const directives = Object.entries(spider.callbacks[kind]?.extract ?? {});
    return directives.flatMap(([name, directive]) => mendField(name, directive, `field:${name}`));
  }
  return Object.entries(spider.settings.FIELDS).flatMap(([name, directive]) => {
    const mark: ItemMark = FIELDS_WITH_FALLBACK.includes(name) ? `selector:${name}` : `field:${name}`;
    return mendField(name, directive, mark).map((mending) => withCustomSelector(mending, name, spider));
  });
}
