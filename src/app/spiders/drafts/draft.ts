// A draft is a spider that is given whole, as a definition or as a file's text, for a name that is given beside it.
import { stringify } from "yaml";
import { z } from "zod";
import { ConfigError, type Problem, ScrapaiError } from "../../../core/errors.ts";
import { MAX_CALLERS_SPIDER_BYTES } from "../../../spider/caller-limits.ts";
import { BadSyntax, isJsonFile, parseSpiderFile } from "../../../spider/file.ts";
import { plainText } from "../../../spider/file-text.ts";
import { keyFinder } from "../../../spider/key-positions.ts";
import type { Spider } from "../../../spider/spider.ts";
import { checkModel } from "../../runtime/check-model.ts";
import type { InProject } from "../../runtime/workspace.ts";
import { buildInProject } from "../build.ts";
import type { SpiderSource } from "../find-spider.ts";
import { DEFINITION_LABEL } from "../given-spiders.ts";
import { definitionSchema, type PlacedProblem } from "../schemas.ts";

/** A text is read on the event loop, and YAML takes many times as long to read as JSON. */
const MAX_YAML_BYTES = MAX_CALLERS_SPIDER_BYTES;
const MAX_JSON_BYTES = 1024 * 1024;
/** Each takes a pass over the text. */
const MAX_PLACED_PROBLEMS = 100;

type Definition = SpiderSource["definition"];

export const draftInputs = {
  definition: definitionSchema.optional().describe("What a spider file holds. /api/v1/spider-schema describes it."),
  text: z.string().optional().describe("Or the file's text, in YAML or JSON. Its comments and layout are kept."),
};

interface Draft {
  definition?: Definition | undefined;
  text?: string | undefined;
}

/** YAML; or JSON, which is YAML too, for a definition that would be too long to send back as YAML. */
export function textOf(definition: Definition): string {
  const json = JSON.stringify(definition, null, 2);
  const yaml = json.length > MAX_YAML_BYTES ? json : stringify(definition, { lineWidth: 0 });
  return Buffer.byteLength(yaml) > MAX_YAML_BYTES ? json : yaml;
}

/** @throws ConfigError unless it has one of its two forms, or ScrapaiError `body_too_large` */
export function checkForm({ definition, text }: Draft): void {
  if ((definition === undefined) === (text === undefined))
    throw new ConfigError({ problem: "the spider must be given once", fix: 'Give either "definition" or "text".' });
  if (text === undefined) return;
  if (Buffer.byteLength(text) <= (isJsonFile(text, DEFINITION_LABEL) ? MAX_JSON_BYTES : MAX_YAML_BYTES)) return;
  const limits = `${MAX_YAML_BYTES / 1024} KiB of YAML or ${MAX_JSON_BYTES / 1024} KiB of JSON`;
  throw new ScrapaiError("body_too_large", `"text" may have ${limits}. Give a longer spider as "definition".`);
}

/** The draft is the request itself, so its problems name no file. */
function withoutLabel({ file, ...problem }: Problem): Problem {
  return file === DEFINITION_LABEL ? problem : { file, ...problem };
}

function parseText(text: string): Definition {
  try {
    return parseSpiderFile(Buffer.from(text), DEFINITION_LABEL);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const position = error instanceof BadSyntax ? error.position : {};
    throw new ConfigError(error.problems.map((problem) => ({ ...withoutLabel(problem), ...position })));
  }
}

function withPositions(problems: readonly Problem[], text: string | undefined): PlacedProblem[] {
  const own = problems.map(withoutLabel);
  if (text === undefined || own.length === 0) return own;
  const find = keyFinder(text, DEFINITION_LABEL);
  const placed = (problem: Problem) => (problem.key && !problem.file ? { ...problem, ...find(problem.key) } : problem);
  return [...own.slice(0, MAX_PLACED_PROBLEMS).map(placed), ...own.slice(MAX_PLACED_PROBLEMS)];
}

function withName(definition: Definition, name: string): Definition {
  if (definition.name === undefined) return { name, ...definition };
  if (definition.name === name) return definition;
  throw new ConfigError({
    key: "name",
    problem: `is not "${name}", the spider's name`,
    fix: "Change it, or remove it.",
  });
}

/** The problems and the spider's warnings have their lines, if it was given as text. @throws ConfigError */
export function buildDraft(name: string, draft: Draft, where: InProject): { source: SpiderSource; spider: Spider } {
  checkForm(draft);
  const text = draft.text === undefined ? undefined : plainText(draft.text);
  const given = draft.definition ?? parseText(text ?? "");
  try {
    const source = { definition: withName(given, name), text, label: DEFINITION_LABEL };
    const spider = checkModel(buildInProject(source, where), source.label);
    return { source, spider: { ...spider, warnings: withPositions(spider.warnings, text) } };
  } catch (error) {
    throw error instanceof ConfigError ? new ConfigError(withPositions(error.problems, text)) : error;
  }
}
