// The OpenAPI 3.1 document. Its schemas are JSON Schema 2020-12, which zod writes by itself.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { VERSION } from "../../app/index.ts";
import type { Endpoint } from "./endpoint.ts";
import { type EndpointParameter, parametersOf } from "./parameters.ts";

export const API_ROOT = "/api/v1";

type JsonSchema = z.core.JSONSchema.JSONSchema;
type Describe = (schema: z.ZodType, io: "input" | "output") => JsonSchema;

/** A request that the server sends, such as a webhook's. */
export interface DescribedMessage {
  type: string;
  summary: string;
  body: z.ZodType;
  /** Each header's description, by its name. */
  headers: Record<string, string>;
}

function errorSchemaWith(problemSchema: z.ZodType): z.ZodType {
  const error = z.object({
    code: z.string().describe("Stable, for programs: config, not_found, conflict, busy, or why a page failed."),
    message: z.string().describe("For people. Its wording may change."),
    problems: z.array(problemSchema).optional().describe("For the code config: each fault of the input."),
    request_id: z.string().describe("Finds the request in the server's log."),
  });
  return z.object({ error }).meta({ id: "Error" });
}

const DESCRIPTION = `Lists give \`data\` and \`next_cursor\`: pass that as \`cursor\` until it is null. Long work answers 202 with a job.
Times are ISO 8601 in UTC. An input that a route does not take is refused, and null in a body counts as left out.
Later releases may add keys to any reply, and values to any list of codes.`;

/** zod gives each whole number the bounds of JavaScript's, which only clutter the document. */
function tidyInteger(schema: JsonSchema): void {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  // Generated clients would otherwise take it for 32 bits.
  if (schema.type === "integer" && schema.maximum === undefined) schema.format = "int64";
}

/** zod closes every object that it describes as output, but replies gain keys, which a generated client must accept. */
function leaveOpen(jsonSchema: JsonSchema): void {
  if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
}

/** A schema with `.meta({ id })` goes into `components`, and is referred to there. */
function describerInto(components: Record<string, unknown>): Describe {
  return (schema, io) => {
    function override({ jsonSchema }: { jsonSchema: JsonSchema }): void {
      tidyInteger(jsonSchema);
      if (io === "output") leaveOpen(jsonSchema);
    }
    const options = { io, unrepresentable: "any", override } as const;
    // As a property, the schema is referred to by its id too.
    const text = JSON.stringify(z.toJSONSchema(z.object({ described: schema }), options));
    const { properties, $defs } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/'));
    for (const [id, component] of Object.entries($defs ?? {})) {
      if (id in components && !isDeepStrictEqual(components[id], component))
        throw new Error(`Two different schemas have the id "${id}".`);
      components[id] = component;
    }
    return properties.described;
  };
}

const asJson = (schema: JsonSchema) => ({ "application/json": { schema } });
const contentOfFile = (type: string) => ({ schema: type.startsWith("text/") ? { type: "string" } : {} });
const isRequired = ({ schema, place }: EndpointParameter) => place === "path" || !schema.safeParse(undefined).success;

function parameterEntry(parameter: EndpointParameter, describe: Describe) {
  const { description, ...schema } = describe(parameter.schema, "input");
  const entry = { name: parameter.name, in: parameter.place, required: isRequired(parameter) };
  // The use cases also take a spider's file, which a caller cannot name.
  const ofSpider = entry.required ? "A spider's name." : "A spider's name. Default: all of the project's.";
  if (parameter.name === "spider") return { ...entry, description: ofSpider, schema: { type: "string" } };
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
      : Object.fromEntries(endpoint.contentTypes.map((type) => [type, contentOfFile(type)]));
  return {
    operationId: id,
    tags: [tag],
    summary,
    description,
    parameters: parameters.filter((one) => !isInBody(one)).map((one) => parameterEntry(one, describe)),
    requestBody: requestBody(parameters.filter(isInBody), describe),
    responses: {
      [status]: { description: status === 202 ? "Accepted" : "Done", content },
      default: { $ref: "#/components/responses/Error" },
    },
  };
}

function messageEntry({ summary, body, headers }: DescribedMessage, describe: Describe) {
  const parameters = Object.entries(headers).map(([name, description]) => ({
    name,
    in: "header",
    required: true,
    description,
    schema: { type: "string" },
  }));
  const requestBody = { required: true, content: asJson(describe(body, "output")) };
  const responses = { "2XX": { description: "Received. Any other reply is retried." } };
  return { post: { tags: ["Webhooks"], summary, security: [], parameters, requestBody, responses } };
}

export function openApiDocument(
  endpoints: readonly Endpoint[],
  messages: readonly DescribedMessage[],
  problemSchema: z.ZodType,
): object {
  const schemas: Record<string, unknown> = {};
  const describe = describerInto(schemas);
  const paths: Record<string, Record<string, unknown>> = {};
  for (const endpoint of endpoints) {
    const path = `${API_ROOT}${endpoint.path}`;
    paths[path] = { ...paths[path], [endpoint.method]: operation(endpoint, describe) };
  }
  const errorContent = asJson(describe(errorSchemaWith(problemSchema), "output"));
  return {
    openapi: "3.1.0",
    info: { title: "scrapai", version: VERSION, description: DESCRIPTION },
    security: [{ token: [] }],
    servers: [{ url: "/" }],
    tags: [...new Set(endpoints.map(({ tag }) => tag))].map((name) => ({ name })),
    paths,
    webhooks: Object.fromEntries(messages.map((message) => [message.type, messageEntry(message, describe)])),
    components: {
      schemas,
      responses: { Error: { description: "Refused or failed", content: errorContent } },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}
