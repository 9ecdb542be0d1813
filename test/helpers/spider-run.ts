import { expect } from "vitest";
import { workspace } from "./workspace.ts";

export const jsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Crawls a spider file with the built CLI. `rows` are that crawl's export rows, by URL. */
export async function crawlFile(definition, { space = workspace(), args = [], env, status = 0 } = {}) {
  space.write("test.json", { ...definition, settings: { AUTOTHROTTLE_ENABLED: false, ...definition.settings } });
  const result = await space.cli(["crawl", "test.json", "-o", "-", ...args], { env });
  expect(result.status, result.stderr).toBe(status);
  const rows = jsonLines(result.stdout).sort((a, b) => a.url.localeCompare(b.url));
  return { space, rows, paths: rows.map(({ url }) => url.replace(/^\w+:\/\/[^/]+/, "")), stderr: result.stderr };
}

/** What `spiders import` says of a file that it must refuse. */
export async function importProblems(definition, space = workspace()) {
  space.write("test.json", definition);
  const result = await space.cli(["spiders", "import", "test.json", "--json"]);
  expect(result.status, result.stdout).toBe(2);
  return Object.fromEntries(
    result.json().error.problems.map(({ key, problem, fix }) => [key, `${problem} ${fix ?? ""}`]),
  );
}

export async function bodyOf(request) {
  let body = "";
  for await (const chunk of request) body += chunk;
  return body;
}
