import { expect } from "vitest";
import { CrawlError, crawlSpider, exportItems, importSpider } from "../../src/app/index.ts";
import { summaryLines } from "../../src/cli/summary.ts";
import { read, run, runtimeIn } from "./runtime.ts";
import { workspace } from "./workspace.ts";

export const jsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function writeSpiderFile(space, definition) {
  space.write("test.json", { ...definition, settings: { AUTOTHROTTLE_ENABLED: false, ...definition.settings } });
}

function rowsAndPaths(jsonl) {
  const rows = jsonLines(jsonl).sort((a, b) => a.url.localeCompare(b.url));
  return { rows, paths: rows.map(({ url }) => url.replace(/^\w+:\/\/[^/]+/, "")) };
}

async function exportRun(runtime, { spider, run }) {
  const events = await read(runtime, exportItems, { spider, run, format: "jsonl" });
  return events.map(({ content = "" }) => content).join("");
}

/**
 * Crawls a spider file in a runtime of its own, as one command would. `rows` are that crawl's export rows, by URL, and
 * `said` is its whole log, its summary and its error. It must fail with the code `failsWith`, or else not at all.
 */
export async function crawlFile(definition, { space = workspace(), input = {}, env = {}, failsWith } = {}) {
  writeSpiderFile(space, definition);
  const runtime = await runtimeIn(space.folder, { ...space.options, env: { ...process.env, ...env } });
  const lines = [];
  const log = (level, message) => lines.push(`${level}: ${message}`);
  const { summary, error } = await run(runtime, crawlSpider, { spider: "test.json", ...input }, { log }).then(
    (summary) => ({ summary }),
    (error) => ({ error, summary: error instanceof CrawlError ? error.summary : undefined }),
  );
  if (error && !failsWith) throw error;
  expect(error?.code).toBe(failsWith);
  const said = [...lines, ...(summary ? summaryLines(summary) : []), error?.message ?? ""].join("\n");
  const jsonl = error ? "" : await exportRun(runtime, summary);
  await runtime.close();
  return { space, ...rowsAndPaths(jsonl), said };
}

/** Like `crawlFile`, in a process of the built CLI. */
export async function crawlFileWithCli(definition, { space = workspace(), args = [], env, status = 0 } = {}) {
  writeSpiderFile(space, definition);
  const result = await space.cli(["crawl", "test.json", "-o", "-", ...args], { env });
  expect(result.status, result.stderr).toBe(status);
  return { space, ...rowsAndPaths(result.stdout), stderr: result.stderr };
}

/** What an import says of a file that it must refuse, by key. */
export async function importProblems(definition, space = workspace()) {
  space.write("test.json", definition);
  const refusal = await space.run(importSpider, { spider: "test.json" }).catch((error) => error);
  expect(refusal).toMatchObject({ code: "config" });
  return Object.fromEntries(refusal.problems.map(({ key, problem, fix }) => [key, `${problem} ${fix ?? ""}`]));
}

export async function bodyOf(request) {
  let body = "";
  for await (const chunk of request) body += chunk;
  return body;
}
