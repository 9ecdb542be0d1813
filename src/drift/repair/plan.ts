// Goes through the selectors that one kind of item comes from.
import { type Path, pathText, valueAt } from "../../core/difference.ts";
import { fieldsOf } from "../../core/item.ts";
import type { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import type { Directives } from "../../spider/directives.ts";
import { type Spider, settingPath } from "../../spider/spider.ts";
import { type PastItem, whileItWorked } from "../health/history.ts";
import { type Mark, storedName } from "../health/marks.ts";
import { mendCustomSelector } from "./custom-selectors.ts";
import { finishFor, mendDirective } from "./directives.ts";
import type { Mending } from "./mend.ts";
import { mendTemplate } from "./template.ts";

/** A stored item, and its page as it is today, before `REMOVE_SELECTORS` apply. */
export interface Witness {
  past: PastItem;
  page: Page;
}

type Definition = Record<string, unknown>;

const HAS_FALLBACK = ["title", "author", "published_date"];

const isRequired = ({ path }: Mending) => /^(?:title|content)$/.test(String(path.at(-1)));

/** The pages on which the selector gave the field, and those from the same time on which it rightly gave nothing. */
function knownValues(name: string, mark: Mark, witnesses: Witness[], history: PastItem[]) {
  const trusted = new Set(whileItWorked(history, mark));
  return witnesses.flatMap(({ past, page }) => {
    const value = fieldsOf(past.values)[name] ?? null;
    const isKnown = past.marks.has(mark) || (trusted.has(past) && !past.marks.has(`field:${name}`));
    return isKnown ? { page, root: page.document, wanted: value, title: past.values.title } : [];
  });
}

function customMendings(
  definition: Definition,
  { settings }: Spider,
  witnesses: Witness[],
  history: PastItem[],
): Mending[] {
  if (!settings.EXTRACTOR_ORDER.includes("custom")) return [];
  // Items from a fallback will do when there is nothing better: a selector that gives what it gave loses nothing.
  const own = witnesses.filter(({ past }) => past.values.source === "custom");
  const fields = Object.keys(settings.CUSTOM_SELECTORS).filter(
    (field) => !Object.hasOwn(settings.FIELDS, storedName(field)),
  );
  const mendings = fields.map((field) => {
    const name = storedName(field);
    const mark: Mark =
      HAS_FALLBACK.includes(name) && own.some(({ past }) => past.marks.has(`selector:${name}`))
        ? `selector:${name}`
        : `field:${name}`;
    return mendCustomSelector(
      [...settingPath(definition, "CUSTOM_SELECTORS"), field],
      field,
      knownValues(name, mark, own.length >= 3 ? own : witnesses, history),
      settings,
    );
  });
  // Without its title and content, `custom` never wins. With them, a misleading selector would replace the fallback's right value.
  const revives = mendings.some((mending) => mending.state === "repaired" && !mending.misleads && isRequired(mending));
  const obstacle = mendings.find(
    (mending) => mending.state === "unverified" && (isRequired(mending) || (mending.misleads && revives)),
  );
  if (!obstacle) return mendings;
  const held = (mending: Mending): Mending => ({
    ...mending,
    state: "unverified",
    edits: [],
    evidence: undefined,
    fault: `${mending.fault}, and waits for the selector for ${obstacle.path.at(-1)}`,
  });
  return mendings.map((mending) => (mending.state === "repaired" ? held(mending) : mending));
}

/** Where a directive is written: in a callback, a section, `FIELDS` or `FIELD_EXTRACT`. */
function pathOf(definition: Definition, callback: string, name: string): Path {
  const sections = Array.isArray(definition.sections) ? [...definition.sections.keys()] : [];
  const section = Number(/^parse_section_(\d+)$/.exec(callback)?.[1]) - 1;
  const mixed = sections.filter((index) =>
    Object.values(valueAt(definition, ["sections", index, "extract"]) ?? {}).some((value) =>
      /^\s*auto\s*$/i.test(String(value)),
    ),
  );
  const places: Path[] =
    callback === ""
      ? [
          ...mixed.map((index) => ["sections", index, "extract"]),
          settingPath(definition, "FIELDS"),
          settingPath(definition, "FIELD_EXTRACT"),
        ]
      : [
          ["callbacks", callback, "extract"],
          ["sections", section, "extract"],
        ];
  return places.map((place) => [...place, name]).find((path) => typeof valueAt(definition, path) === "object") as Path;
}

/** A directive that only reads the element of one of `CUSTOM_SELECTORS` in another way takes that selector along. */
function withTwin(mending: Mending, name: string, definition: Definition, { settings }: Spider): Mending {
  const after = mending.edits.find(({ path }) => path.at(-1) === "css")?.after;
  const [twin] =
    Object.entries(settings.CUSTOM_SELECTORS).find(
      ([field, { source }]) => storedName(field) === name && source === settings.FIELDS[name]?.selector?.source,
    ) ?? [];
  if (after === undefined || twin === undefined) return mending;
  return {
    ...mending,
    edits: [...mending.edits, { path: [...settingPath(definition, "CUSTOM_SELECTORS"), twin], after }],
  };
}

function mendFields(
  definition: Definition,
  spider: Spider,
  callback: string,
  whole: Witness[],
  history: PastItem[],
): Mending[] {
  const witnesses = whole.map(({ past, page }) => ({ past, page: without(page, spider.settings.REMOVE_SELECTORS) }));
  const directives: Directives = callback === "" ? spider.settings.FIELDS : (spider.callbacks[callback]?.extract ?? {});
  const fromDirectives = Object.entries(directives).flatMap(([name, directive]) => {
    const mark: Mark = callback === "" && HAS_FALLBACK.includes(name) ? `selector:${name}` : `field:${name}`;
    const mendings = mendDirective(
      { definition, path: pathOf(definition, callback, name) },
      name,
      directive,
      knownValues(name, mark, witnesses, history),
      finishFor(name),
    );
    return callback === "" ? mendings.map((mending) => withTwin(mending, name, definition, spider)) : mendings;
  });
  return [...(callback === "" ? customMendings(definition, spider, witnesses, history) : []), ...fromDirectives];
}

const isContent = ({ path }: Mending) => path.at(-2) === "CUSTOM_SELECTORS" && path.at(-1) === "content";

/** `callback` is empty for articles. */
export function planRepair(
  definition: Definition,
  spider: Spider,
  callback: string,
  witnesses: Witness[],
  history: PastItem[],
): Mending[] {
  const mendings = mendFields(definition, spider, callback, witnesses, history);
  const content = mendings.find(isContent);
  if (!content || content.state === "repaired") return mendings;
  const texts = witnesses.flatMap(({ page, past: { values } }) =>
    values.source === "custom" && values.content ? { page, content: values.content } : [],
  );
  const reframed = mendTemplate(definition, spider.settings, texts, content.fault || undefined);
  if (!reframed) return mendings;
  // Elements are removed before any field is read, so each must be verified without them.
  const others = mendFields(
    definition,
    { ...spider, settings: { ...spider.settings, ...reframed.selectors } },
    callback,
    witnesses,
    history,
  );
  const wasBroken = ({ path }: Mending) =>
    mendings.some((earlier) => earlier.state === "unverified" && pathText(earlier.path) === pathText(path));
  const isObstacle = (mending: Mending) =>
    mending.state === "unverified" && (isRequired(mending) || mending.misleads || !wasBroken(mending));
  if (others.some(isObstacle)) return mendings;
  return [
    ...others.filter((mending) => !(isContent(mending) && reframed.mendings.some(isContent))),
    ...reframed.mendings,
  ];
}

/** A wait selector that the pages have lost fails each of them, so it moves to a repaired selector that they all have. */
export function mendWaitSelector(
  definition: Definition,
  { settings }: Spider,
  pages: Page[],
  mendings: Mending[],
): Mending[] {
  const awaited = settings.PLAYWRIGHT_WAIT_SELECTOR;
  const lacking = pages.filter((page) => awaited?.select(page.document, 1).length === 0).length;
  if (lacking * 2 <= pages.length) return [];
  const path = settingPath(definition, "PLAYWRIGHT_WAIT_SELECTOR");
  const selectors = mendings
    .flatMap(({ edits }) => edits)
    .sort((a, b) => Number(b.path.includes("content")) - Number(a.path.includes("content")));
  const after = selectors
    .flatMap((edit) => (typeof edit.after === "string" ? edit.after.replace(/ ?::.*/, "") : []))
    .find(
      (css) => !css.startsWith("meta") && pages.every((page) => selectorOf(css).select(page.document, 1).length > 0),
    );
  // Without one, the browser waits for the network to idle, as it did for these pages.
  return [
    {
      path,
      state: "repaired",
      misleads: false,
      fault: `finds nothing on ${lacking} of ${pages.length} pages`,
      edits: [{ path, after }],
      evidence: { learned_from: 0, checked_on: pages.length, agreed: pages.length },
    },
  ];
}
