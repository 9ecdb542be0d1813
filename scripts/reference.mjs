// Writes the files that are made from the code: `npm run reference`. A test fails when they are stale.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./steps.mjs";

/** @typedef {{ description?: string, default?: unknown, type?: string, enum?: unknown[], minimum?: number, maximum?: number, items?: Schema, anyOf?: Schema[], properties?: Record<string, Schema> }} Schema */

/** @param {string} file */
const built = (file) => import(pathToFileURL(join(ROOT, "dist", file)).href);

/** @param {string[]} header @param {string[][]} rows */
function table(header, rows) {
  return [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

/** @param {Schema} schema @returns {string} */
function valuesOf({ type, enum: choices, minimum, maximum, items }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(", ");
  // The first of several forms is the built-in one.
  if (items?.anyOf?.[0]?.enum) return `list of ${valuesOf(items.anyOf[0])}`;
  if (items) return items.enum ? `list of ${valuesOf(items)}` : "list";
  const isBounded = minimum !== undefined && maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER;
  return isBounded
    ? `${minimum} to ${maximum}`
    : ({ boolean: "true, false", string: "text", integer: "whole number" }[type ?? ""] ?? type ?? "");
}

/** @param {{ description: string, shape: { type: { value: string } } }} step */
function processorRow({ description, shape: { type, ...options } }) {
  const names = Object.keys(options).map((name) => `\`${name}\``);
  return [`\`${type.value}\``, names.join(", "), description];
}

/** @returns {Promise<Record<string, string>>} each file's path and text */
export async function referenceFiles() {
  const schema = (await built("spider/schema.js")).spiderJsonSchema();
  const { REASONS } = await built("core/outcomes.js");
  /** @type {Record<string, Schema>} */
  const settings = schema.properties.settings.properties;
  const rows = Object.entries(settings).map(([name, setting]) => [
    `\`${name}\``,
    valuesOf(setting),
    setting.default === undefined ? "" : `\`${JSON.stringify(setting.default)}\``,
    setting.description ?? "",
  ]);
  const { BUILT_IN_STEPS } = await built("spider/processors.js");
  const processors = BUILT_IN_STEPS.map(processorRow);
  const note = "<!-- Made by `npm run reference`. Edit the source, not this file. -->";
  return {
    "spider.schema.json": `${JSON.stringify(schema, null, 2)}\n`,
    "docs/settings.md": `${note}
# Settings

These go under \`settings\` in a [spider file](spider-files.md), or on one crawl as \`--scrapy-args "-s KEY=VALUE"\`.
An unknown setting is ignored with a warning that names the nearest known one.

${table(["setting", "values", "default", "meaning"], rows)}
`,
    "docs/processors.md": `${note}
# Processors

A [field](fields.md) cleans its value with these steps, in order and on null too:
\`processors: [{type: regex, pattern: '([\\d.]+)'}, {type: cast, to: float}]\`. A [plugin](plugins.md) can add more.

${table(["type", "options", "does"], processors)}
`,
    "docs/reasons.md": `${note}
# Reasons

A URL that gave no item, and an extractor that gave no article, has one of these codes with a sentence beside it.
The codes never change, so programs may rely on them.

${table(
  ["code", "meaning"],
  Object.entries(REASONS).map(([code, meaning]) => [`\`${code}\``, meaning]),
)}
`,
  };
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  for (const [path, text] of Object.entries(await referenceFiles())) writeFileSync(join(ROOT, path), text);
}
