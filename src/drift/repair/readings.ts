// The ways to read a field after a redesign has moved its value, each as a change to its directive.
import type { Json } from "../../core/article.ts";
import { endingOf } from "../../selectors/directive-fields.ts";
import type { ValueDirective } from "../../spider/directives.ts";
import { processor } from "../../spider/processors.ts";

export interface Way {
  directive: ValueDirective;
  ending: string;
  /** As written in a spider file. They go before the directive's own. */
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
const AFTER_LABEL = [{ type: "regex", pattern: "^[^:：]{1,40}[:：]\\s*(.+)" }];
/** schema.org gives a bare number, where the page shows "£1,200.50" or "1.200,50 €". */
const AMOUNTS = [
  [
    { type: "regex", pattern: "(\\d[\\d,]*(?:\\.\\d+)?)" },
    { type: "replace", old: ",", new: "" },
  ],
  [
    { type: "regex", pattern: "(\\d[\\d.]*(?:,\\d+)?)" },
    { type: "replace", old: ".", new: "" },
    { type: "replace", old: ",", new: "." },
  ],
];

/** The one with the least change comes first. */
export function waysToRead(directive: ValueDirective, values: Json[]): Way[] {
  const way = (gives: ValueDirective["gives"], ending: string, processors: object[] = []): Way => ({
    directive: {
      ...directive,
      gives,
      processors: [...processors.map((step) => processor.parse(step)), ...directive.processors],
    },
    ending,
    processors,
  });
  const { gives, selector } = directive;
  if (!selector) {
    if (gives === "all") return ["::text", "::attr(content)", "::attr(src)"].map((ending) => way(gives, ending));
    return [
      way("text", ""),
      ...(values.some((value) => typeof value === "number") ? AMOUNTS : [AFTER_LABEL]).map((steps) =>
        way("text", "", steps),
      ),
      ...["content", "datetime", "src", "href"].map((name) => way("first", `::attr(${name})`)),
    ];
  }
  const ending = endingOf(directive);
  const usual = [ending, ...(OTHER_ENDINGS[ending] ?? [])].map((tried) => way(gives, tried));
  // A label beside the value is in an element of its own, or in the same text.
  if (gives === "text" && ending === "") return [...usual, way(gives, "::text"), way(gives, "", AFTER_LABEL)];
  return gives === "first" && ending.endsWith("::text")
    ? [...usual, way("text", "::text"), way("text", "", AFTER_LABEL)]
    : usual;
}
