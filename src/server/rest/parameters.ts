// Where in a request each of an endpoint's inputs is, and reading them from there.
import { z } from "zod";
import { asSnakeCase, ConfigError, refuseUnknownOptions } from "../../app/index.ts";
import { readJsonObject } from "../http/json.ts";
import type { HttpContext } from "../parts.ts";
import type { Endpoint } from "./endpoint.ts";

export interface EndpointParameter {
  /** The use case's name for it. */
  input: string;
  /** The caller's. */
  name: string;
  place: "path" | "query" | "header" | "body";
  schema: z.ZodType;
}

export const takesBody = ({ method }: Endpoint) => method !== "get" && method !== "delete";

function placeOf(input: string, endpoint: Endpoint): EndpointParameter["place"] {
  if (endpoint.path.includes(`{${asSnakeCase(input)}}`)) return "path";
  if (endpoint.headers?.[input]) return "header";
  return takesBody(endpoint) && input !== "project" ? "body" : "query";
}

export function parametersOf(endpoint: Endpoint): EndpointParameter[] {
  return Object.entries(endpoint.input.shape).map(([input, schema]) => ({
    input,
    name: endpoint.headers?.[input] ?? asSnakeCase(input),
    place: placeOf(input, endpoint),
    schema,
  }));
}

const DECIMAL = /^-?\d+(?:\.\d+)?$/;
const TRUTH_OF = new Map(Object.entries({ true: true, "1": true, "": true, false: false, "0": false }));

/** A text that is not of the wanted type stays a text, for the use case to refuse in its own words. */
function textReader({ name, schema }: EndpointParameter): (texts: string[]) => unknown {
  const { type } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return (texts) => {
    const [text = ""] = texts;
    if (type === "array") return texts;
    if (texts.length > 1) throw new ConfigError({ key: name, problem: "is given twice", fix: "Keep one." });
    if (type === "boolean") return TRUTH_OF.get(text.toLowerCase()) ?? text;
    const isNumber = (type === "integer" || type === "number") && DECIMAL.test(text);
    return isNumber ? Number(text) : text;
  };
}

function textsOf({ req }: HttpContext, { name, place }: EndpointParameter): string[] {
  if (place === "query") return req.queries(name) ?? [];
  const text = place === "path" ? req.param(name) : req.header(name);
  return text === undefined ? [] : [text];
}

/** Gives a function that reads a request's input. A key that the endpoint does not take is refused, not ignored. */
export function inputReader(endpoint: Endpoint): (http: HttpContext) => Promise<Record<string, unknown>> {
  const parameters = parametersOf(endpoint);
  const inBody = parameters.filter(({ place }) => place === "body");
  const queryNames = parameters.filter(({ place }) => place === "query").map(({ name }) => name);
  const asTexts = parameters
    .filter(({ place }) => place !== "body")
    .map((parameter) => ({ parameter, read: textReader(parameter) }));
  return async (http) => {
    const body = takesBody(endpoint) ? await readJsonObject(http) : {};
    refuseUnknownOptions(Object.keys(http.req.queries()), queryNames);
    if ("project" in body && queryNames.includes("project"))
      throw new ConfigError({ key: "project", problem: "belongs in the query", fix: "Add ?project=NAME to the path." });
    refuseUnknownOptions(
      Object.keys(body),
      inBody.map(({ name }) => name),
    );
    // Clients in many languages write null for what they leave out.
    const input: Record<string, unknown> = Object.fromEntries(
      inBody.map(({ input, name }) => [input, body[name] ?? undefined]),
    );
    for (const { parameter, read } of asTexts) {
      const texts = textsOf(http, parameter);
      if (texts.length > 0) input[parameter.input] = read(texts);
    }
    return input;
  };
}
