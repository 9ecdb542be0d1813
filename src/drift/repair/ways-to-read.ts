// The ways to read a field after a redesign has moved its value, each as a change to its directive.
import type { Json } from "../../core/article.ts";
import { XPathSelector } from "../../html/xpath.ts";
import { endingOf } from "../../selectors/directive-fields.ts";
import type { ValueDirective } from "../../spider/directives.ts";
import { processor } from "../../spider/processors.ts";

/** What a new selector is to take from its element. */
interface DirectiveChange {
  gives: ValueDirective["gives"];
  /** What follows the element's selector, such as `::text` or `::attr(src)`. */
  ending: string;
  /** As written in a spider file. They go before the directive's own. */
  processors?: object[];
}

export interface WayToRead {
  /** The old directive with the change, but still with its old selector. */
  directive: ValueDirective;
  ending: string;
  processors: object[];
}

/** A value may have moved between an element's text and the attribute that holds it for machines. */
const OTHER_ENDINGS: Record<string, string[]> = {
  "::text": [" ::text", "::attr(content)"],
  "::attr(content)": ["::text"],
  "::attr(datetime)": ["::attr(content)", "::text"],
  "::attr(src)": ["::attr(data-src)"],
  "::attr(data-src)": ["::attr(src)"],
};
const LIST_ENDINGS = ["::text", "::attr(content)", "::attr(src)"];
const VALUE_ATTRIBUTES = ["content", "datetime", "src", "href"];

const WHOLE_TEXT: DirectiveChange = { gives: "text", ending: "" };
/** Leaves out a label that is in an element of its own, as in `<b>Town:</b> Leeds`. */
const OWN_TEXT: DirectiveChange = { gives: "text", ending: "::text" };
/** Leaves out a label that is in the same text, as in `Town: Leeds`. */
const AFTER_LABEL: DirectiveChange = {
  ...WHOLE_TEXT,
  processors: [{ type: "regex", pattern: "^[^:：]{1,40}[:：]\\s*(.+)" }],
};
/** Reads "£1,200.50" as the bare number that schema.org gave. */
const AMOUNT_WITH_POINT: DirectiveChange = {
  ...WHOLE_TEXT,
  processors: [
    { type: "regex", pattern: "(\\d[\\d,]*(?:\\.\\d+)?)" },
    { type: "replace", old: ",", new: "" },
  ],
};
/** The same for "1.200,50 €". */
const AMOUNT_WITH_COMMA: DirectiveChange = {
  ...WHOLE_TEXT,
  processors: [
    { type: "regex", pattern: "(\\d[\\d.]*(?:,\\d+)?)" },
    { type: "replace", old: ".", new: "" },
    { type: "replace", old: ",", new: "." },
  ],
};

/** For a value that came from schema.org data or a record, and must now be found in the page itself. */
function changesFromSchema({ gives }: ValueDirective, values: Json[]): DirectiveChange[] {
  if (gives === "all") return LIST_ENDINGS.map((ending) => ({ gives, ending }));
  const isNumber = values.some((value) => typeof value === "number");
  return [
    WHOLE_TEXT,
    ...(isNumber ? [AMOUNT_WITH_POINT, AMOUNT_WITH_COMMA] : [AFTER_LABEL]),
    ...VALUE_ATTRIBUTES.map((name): DirectiveChange => ({ gives: "first", ending: `::attr(${name})` })),
  ];
}

function changesFromSelector(directive: ValueDirective, values: Json[]): DirectiveChange[] {
  const { gives, selector } = directive;
  const present = endingOf(directive);
  // An XPath such as `substring-after(…)` gives text, where a CSS selector with no ending would give the markup.
  const isMarkup = values.flat().some((value) => typeof value === "string" && /^\s*</.test(value));
  if (selector instanceof XPathSelector && present === "" && !isMarkup && (gives === "first" || gives === "all"))
    return changesFromSchema(directive, values);
  const changes = [present, ...(OTHER_ENDINGS[present] ?? [])].map((ending) => ({ gives, ending }));
  const readsText = (gives === "text" && present === "") || (gives === "first" && present.endsWith("::text"));
  return readsText ? [...changes, OWN_TEXT, AFTER_LABEL] : changes;
}

/** The way with the least change comes first. `values` are the stored ones. */
export function waysToRead(directive: ValueDirective, values: Json[]): WayToRead[] {
  const changes = directive.selector ? changesFromSelector(directive, values) : changesFromSchema(directive, values);
  return changes.map(({ gives, ending, processors = [] }) => {
    const added = processors.map((step) => processor.parse(step));
    return { directive: { ...directive, gives, processors: [...added, ...directive.processors] }, ending, processors };
  });
}
