// The OpenAPI 3.1 document. Its schemas are JSON Schema 2020-12, which zod writes by itself.
import { z } from "zod";
import { VERSION } from "../../app/index.ts";
import type { Endpoint } from "./endpoint.ts";
import { type EndpointParameter, parametersOf } from "./parameters.ts";

export const API_ROOT = "/api/v1";

type JsonSchema = z.core.JSONSchema.JSONSchema;
type Describe = (schema: z.ZodType, io: "input" | "output") => JsonSchema;

const problemSchema = z.object({
  file: z.string().optional(),
  key: z.string().optional(),
  problem: z.string(),
  fix: z.string().optional(),
});

const errorSchema = z
  .object({
    error: z.object({
      code: z.string().describe("Stable, for programs: config, not_found, conflict, busy, or why a page failed."),
      message: z.string().describe("For people. Its wording may change."),
      problems: z.array(problemSchema).optional().describe("For the code config: each fault of the input."),
      request_id: z.string().describe("Finds the request in the server's log."),
    }),
  })
  .meta({ id: "Error" });

const DESCRIPTION = `Lists give \`data\` and \`next_cursor\`: pass that as \`cursor\` until it is null. Long work answers 202 with a job.
Later releases may add keys to any reply.`;

/** zod closes every object that it describes as output, but replies gain keys, which a generated client must accept. */
function leaveOpen({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
}

/** A schema with `.meta({ id })` goes into `components`, and is referred to there. */
function describerInto(components: Record<string, unknown>): Describe {
  return (schema, io) => {
    const options = { io, unrepresentable: "any", ...(io === "output" && { override: leaveOpen }) } as const;
    // As a property, the schema is referred to by its id too.
    const text = JSON.stringify(z.toJSONSchema(z.object({ described: schema }), options));
    const { properties, $defs } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(components, $defs);
    return properties.described;
  };
}

const asJson = (schema: JsonSchema) => ({ "application/json": { schema } });
const isRequired = ({ schema, place }: EndpointParameter) => place === "path" || !schema.safeParse(undefined).success;

function parameterEntry(parameter: EndpointParameter, describe: Describe) {
  const { description, ...schema } = describe(parameter.schema, "input");
  const entry = { name: parameter.name, in: parameter.place, required: isRequired(parameter) };
  // The use cases also take a spider's file, which a caller cannot name.
  if (parameter.name === "spider") return { ...entry, description: "A spider's name.", schema: { type: "string" } };
  return { ...entry, description, schema };
}

function requestBody(parameters: EndpointParameter[], describe: Describe) {
  if (parameters.length === 0) return undefined;
  const body = z.strictObject(Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])));
  return { required: parameters.some(isRequired), content: asJson(describe(body, "input")) };
}

function operation(endpoint: Endpoint, describe: Describe) {
  const { id, tag, summary, description, status = 200 } = endpoint;
  const parameters = parametersOf(endpoint);
  const isInBody = ({ place }: EndpointParameter) => place === "body";
  const content =
    "output" in endpoint
      ? asJson(describe(endpoint.output, "output"))
      : Object.fromEntries(endpoint.contentTypes.map((type) => [type, { schema: { type: "string" } }]));
  return {
    operationId: id,
    tags: [tag],
    summary,
    description,
    parameters: parameters.filter((one) => !isInBody(one)).map((one) => parameterEntry(one, describe)),
    requestBody: requestBody(parameters.filter(isInBody), describe),
    responses: {
      [status]: { description: status === 202 ? "Accepted" : "Done", content },
      default: { description: "Refused or failed", content: asJson(describe(errorSchema, "output")) },
    },
  };
}

export function openApiDocument(endpoints: readonly Endpoint[]): object {
  const schemas: Record<string, unknown> = {};
  const describe = describerInto(schemas);
  const paths: Record<string, Record<string, unknown>> = {};
  for (const endpoint of endpoints) {
    const path = `${API_ROOT}${endpoint.path}`;
    paths[path] = { ...paths[path], [endpoint.method]: operation(endpoint, describe) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "scrapai", version: VERSION, description: DESCRIPTION },
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
