import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

const ROUTE_ROW = /^\| `([/…]\S*)` \| ([A-Z, ]+) \|/gm;

test("the document is one that a client can be generated from, and the manual has each of its routes", async () => {
  const { document } = await apiIn(workspace());
  const operations = Object.entries(document.paths).flatMap(([path, byMethod]) =>
    Object.entries(byMethod).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  );
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  for (const { path, parameters } of operations) {
    const declared = parameters.filter((one) => one.in === "path").map(({ name }) => `{${name}}`);
    expect(declared.sort(), path).toEqual((path.match(/\{\w+\}/g) ?? []).sort());
  }
  // zod numbers the recursive schemas that have no id, and a client would have a type of that name.
  expect(Object.keys(document.components.schemas).filter((name) => !/^[A-Z]\w+$/.test(name))).toEqual([]);

  const manual = readFileSync(join(ROOT, "docs/rest-api.md"), "utf8");
  const listed = [...manual.matchAll(ROUTE_ROW)].flatMap(([, route, methods]) =>
    methods.split(", ").map((method) => `${method} /api/v1${route.replace("…", "/spiders/{spider}")}`),
  );
  expect(listed.sort()).toEqual(operations.map(({ method, path }) => `${method} ${path}`).sort());
});
