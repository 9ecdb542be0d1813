import type { Command } from "commander";
import { analyzeSavedPage, MAX_PAGE_BYTES } from "../../app/index.ts";
import type { Analysis, Suggestion } from "../../selectors/analysis.ts";
import type { JsonFinding } from "../../selectors/json-paths.ts";
import { type CommonFlags, jsonFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { fileArgument } from "../standard-input.ts";
import { oneLine, report } from "../terminal.ts";

const PREVIEW_CHARS = 100;
const VALUE_CHARS = 300;
const HEADINGS = { h1: "h1", h2: "h2", content: "Content blocks", dates: "Dates", authors: "Authors" };

function section(heading: string, findings: Suggestion[]): string[] {
  const lines = findings.flatMap(({ selector, text, chars }) => [
    `  ${selector}${chars > PREVIEW_CHARS ? `  (${chars} characters)` : ""}`,
    ...(text ? [`      ${oneLine(text, PREVIEW_CHARS)}`] : []),
  ]);
  return [`${heading}:`, ...(lines.length > 0 ? lines : ["  none"])];
}

function jsonSection(findings: JsonFinding[]): string[] {
  const lines = findings.flatMap(({ embedded_json, json_path, text }) => {
    const place = embedded_json === null ? "" : `embedded_json: ${JSON.stringify(embedded_json)}, `;
    return [`  { ${place}json_path: ${JSON.stringify(json_path)} }`, `      ${oneLine(text, PREVIEW_CHARS)}`];
  });
  return ["JSON values with that text:", ...lines];
}

function linesOf({
  title,
  structure,
  test,
  find,
  find_text,
  find_json,
}: Analysis & { find_json?: JsonFinding[] | undefined }): string[] {
  const sections = [
    structure && [`Title: ${title}`],
    ...Object.entries(structure ?? {}).map(([name, findings]) =>
      section(HEADINGS[name as keyof typeof HEADINGS], findings),
    ),
    test && [
      `${test.selector}: ${test.count} ${test.count === 1 ? "match" : "matches"}`,
      ...test.values.map((value, index) => `  ${index + 1}. ${oneLine(value, VALUE_CHARS)}`),
    ],
    find && section("Elements with that word in their class or id", find),
    find_text && section("Tightest elements around that text", find_text),
    find_json && jsonSection(find_json),
  ];
  return sections.flatMap((lines) => (lines ? ["", ...lines] : [])).slice(1);
}

export function addAnalyze(program: Command): void {
  program
    .command("analyze")
    .description("suggest and test selectors on a saved page")
    .argument("<file>", "an HTML or JSON file, or - for standard input")
    .option("--test <selector>", "count a selector's matches, and print the first three")
    .option("--find <word>", "list elements with this word in their class or id")
    .option("--find-text <text>", "list the tightest elements, and the JSON values, that hold this text")
    .addOption(jsonFlag())
    .action(async (path: string, flags: CommonFlags & { test?: string; find?: string; findText?: string }) => {
      const { test, find, findText } = flags;
      const file = await fileArgument(path, MAX_PAGE_BYTES);
      report(flags, await analyzeSavedPage(runtime(), { file, test, find, findText }), linesOf);
    });
}
