import type { Problem } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import type { ValueDirective } from "./directives.ts";
import type { ParsedSpider, Rule } from "./schema.ts";

/** The spider with each section turned into a rule and a callback or `FIELDS`. The sections stay, for naming them. */
export function expandSections(parsed: ParsedSpider, errors: Problem[]): ParsedSpider {
  const callbacks = { ...parsed.callbacks };
  const { FIELDS, FIELD_EXTRACT } = parsed.settings;
  let fields = Object.keys(FIELDS).length > 0 ? FIELDS : FIELD_EXTRACT;
  let mixed: number | undefined;
  const rules = parsed.sections.map(({ match, extract, ...links }, index): Rule => {
    if (!extract) return { allow: match, ...links };
    const key = `sections[${index}].extract`;
    if (extract.auto.length === 0) {
      const callback = `parse_section_${index + 1}`;
      if (callbacks[callback])
        errors.push({
          key,
          problem: `its callback's name, ${callback}, is taken`,
          fix: "Rename the one in callbacks.",
        });
      callbacks[callback] = { extract: extract.fields };
      return { allow: match, callback, ...links };
    }
    if (Object.keys(extract.fields).length > 0) {
      const fix = "Their directives would apply to every article. Give this one selectors for all its fields.";
      if (mixed !== undefined)
        errors.push({ key, problem: `mixes "auto" and directives, as sections[${mixed}] does already`, fix });
      mixed ??= index;
      fields = { ...fields, ...(extract.fields as Record<string, ValueDirective>) };
    }
    return { allow: match, callback: ARTICLE_CALLBACK, ...links };
  });
  return { ...parsed, rules: [...parsed.rules, ...rules], callbacks, settings: { ...parsed.settings, FIELDS: fields } };
}

/** A rule's place as the file has it. */
export function ruleKey({ rules, sections }: ParsedSpider, index: number): string {
  const written = rules.length - sections.length;
  return index < written ? `rules[${index}]` : `sections[${index - written}]`;
}
