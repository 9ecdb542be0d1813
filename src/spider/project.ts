// `project.json`: the fields that a project's articles must have and may have, and its spiders' default settings.

import { z } from "zod";
import { ConfigError, type Problem } from "../core/errors.ts";
import { givesValue } from "./checks.ts";
import { decodeUserFile, parseJsonFile } from "./file.ts";
import { problemsOf } from "./problems.ts";
import type { ParsedSpider } from "./schema.ts";
import { flag, text } from "./values.ts";

const CORE_FIELDS = ["url", "title", "content", "author", "published_date"];

const field = z
  .object({ name: text, required: flag.nullish(), core: flag.nullish() })
  .transform(({ name, required, core }) => ({
    name,
    required: required ?? false,
    core: core ?? CORE_FIELDS.includes(name),
  }));
const projectSchema = z.object({
  schema: z.object({ fields: z.array(field).nullish() }).nullish(),
  settings: z.record(z.string(), z.unknown()).nullish(),
});

export type ProjectField = z.output<typeof field>;

/** `fields` is absent if the file lists none. */
export function parseProjectFile(
  bytes: Uint8Array,
  file: string,
): { fields: ProjectField[] | undefined; settings: Record<string, unknown> } {
  const { data, error } = projectSchema.safeParse(parseJsonFile(decodeUserFile(bytes, file), file), {
    reportInput: true,
  });
  if (error) throw new ConfigError(problemsOf(error).map((problem) => ({ file, ...problem })));
  return { fields: data.schema?.fields?.length ? data.schema.fields : undefined, settings: data.settings ?? {} };
}

/** The fields that the spider's own selectors and directives give. */
function suppliedFields({ callbacks, settings }: ParsedSpider): Set<string> {
  return new Set([
    "url",
    ...Object.keys(settings.CUSTOM_SELECTORS).map((name) => (name === "date" ? "published_date" : name)),
    ...Object.entries(settings.FIELDS).flatMap(([name, directive]) => (givesValue(directive) ? name : [])),
    ...Object.values(callbacks).flatMap(({ extract }) => Object.keys(extract)),
  ]);
}

/** The first extractor that finds the core fields by itself. `playwright` extracts only when it is last. */
function genericExtractor({ settings }: ParsedSpider): string | undefined {
  return settings.EXTRACTOR_ORDER.find(
    (name, index, order) => name !== "custom" && (name !== "playwright" || index === order.length - 1),
  );
}

/** Where a spider falls short of its project's fields. `parsed` has its sections expanded. */
export function* uncoveredFields(parsed: ParsedSpider, fields: readonly ProjectField[]): Generator<Problem> {
  const { sections, callbacks, settings } = parsed;
  const hasSections = sections.length > 0;
  if (!hasSections && Object.keys(callbacks).length > 0) return;
  const generic = genericExtractor(parsed);
  const usesChain = !hasSections || sections.some(({ extract }) => extract?.auto.length);
  const supplied = suppliedFields(parsed);
  for (const { name, required, core } of fields) {
    const isFromChain = core && usesChain && generic && !settings.FIELDS[name]?.clears;
    if (!required || supplied.has(name) || isFromChain) continue;
    yield {
      key: hasSections ? "sections" : "settings.FIELDS",
      problem: `project.json requires "${name}", and nothing gives it`,
      fix: `Add a directive for "${name}".`,
    };
  }
  const others = fields.filter(({ core }) => !core).map(({ name }) => name);
  if (hasSections || !generic || others.length === 0) return;
  yield {
    key: "settings.EXTRACTOR_ORDER",
    problem: `project.json has fields that ${generic} does not extract: ${others.join(", ")}`,
    fix: 'Use sections with "auto" for the core fields, or the order ["custom"] with FIELDS.',
  };
}
