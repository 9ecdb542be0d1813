// Writes the REST API's types for the web page, from the OpenAPI document, so that the type checker holds the two together.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compile } from "json-schema-to-typescript";
import { API_TYPES, buildIfStale, ROOT } from "./steps.mjs";

buildIfStale();
const { describeRest } = await import(pathToFileURL(join(ROOT, "dist/server/rest/rest.js")).href);

/** @param {Record<string, unknown>} properties */
const objectOf = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });

/** @param {any} part a request's body, or a reply */
const jsonSchemaIn = (part) => part?.content["application/json"]?.schema;

/** The page's client takes the path's, the query's and the body's inputs as one object. @param {any} operation */
function routeSchema({ summary, parameters, requestBody, responses }) {
  const { properties = {}, required = [] } = jsonSchemaIn(requestBody) ?? {};
  for (const parameter of parameters) {
    if (parameter.in === "header") continue;
    properties[parameter.name] = { ...parameter.schema, description: parameter.description };
    if (parameter.required) required.push(parameter.name);
  }
  const output = jsonSchemaIn(Object.values(responses)[0]) ?? { type: "string" };
  return { ...objectOf({ input: objectOf(properties, required), output }), description: summary };
}

/** A list with a least or greatest length would become a union of tuples. @param {string} key @param {unknown} value */
const withoutListBounds = (key, value) => (key === "minItems" || key === "maxItems" ? undefined : value);

const { paths, components } = await describeRest();
const routes = Object.entries(paths).flatMap(([path, operations]) =>
  Object.entries(operations).map(([method, operation]) => [
    `${method.toUpperCase()} ${path.replace("/api/v1", "")}`,
    routeSchema(operation),
  ]),
);
const text = JSON.stringify({ ...objectOf(Object.fromEntries(routes)), $defs: components.schemas }, withoutListBounds);
const types = await compile(JSON.parse(text.replaceAll("#/components/schemas/", "#/$defs/")), "Routes", {
  additionalProperties: false,
  unreachableDefinitions: true,
  bannerComment: "// Written by `npm run typecheck` from the server's OpenAPI document.",
  style: { printWidth: 120 },
});
writeFileSync(join(ROOT, API_TYPES), types);
