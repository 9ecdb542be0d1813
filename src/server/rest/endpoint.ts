// One route of the REST API. Its handler and its entry in the OpenAPI document are both made from this.
import { z } from "zod";
import type { CallOptions, Runtime, Schemas } from "../../app/index.ts";
import type { HttpContext, Serving } from "../parts.ts";

export interface EndpointPlace {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** Under `/api/v1`, such as `/spiders/{spider}`. Each name in braces is an input. */
  path: string;
  /** The operation's name in generated clients, such as `listItems`. */
  id: string;
  tag: string;
  summary: string;
  description?: string;
  /** Default: 200. */
  status?: 200 | 201 | 202;
  /** Inputs that come from a header, by that header's name. */
  headers?: Record<string, string>;
  /** How many calls may be under way, for work that waits for a thread. One more is answered 429. */
  maxAtOnce?: number;
}

/** What a handler has beside its input. */
export interface EndpointCall extends Serving {
  http: HttpContext;
  /** Fires when the caller leaves, or the time is up. */
  signal: AbortSignal;
}

/**
 * The keys of `input` are a use case's, and callers write them in snake case. Those that are not in the path or a header
 * come from the query for GET and DELETE, and otherwise from the body. `project` always comes from the query.
 */
export type Endpoint = EndpointPlace & { input: z.ZodObject } & (JsonAnswer | OtherAnswer);

interface JsonAnswer {
  output: z.ZodType;
  /** The input has only keys of the schema. The use case that is given it checks their values. */
  run(input: Record<string, unknown>, call: EndpointCall): Promise<unknown>;
}

/** For a file or a stream of events. Only the making of the Response has a time limit. */
interface OtherAnswer {
  contentTypes: string[];
  respond(input: Record<string, unknown>, call: EndpointCall): Promise<Response>;
}

type AnyUseCase<Input extends z.ZodObject> = { schemas(): Promise<Schemas<Input>> } & ((
  runtime: Runtime,
  input: z.input<Input>,
  options: CallOptions,
) => Promise<unknown>);

interface Offer<Input extends z.ZodObject> {
  /** Only these inputs are offered, so that a use case's new input, such as a path, never opens by itself. */
  takes: (keyof Input["shape"] & string)[];
  /** Keys of the use case's result that are not for callers. */
  hides?: string[];
}

function without<Value>(record: Record<string, Value>, keys: string[]): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));
}

export async function endpointFor<Input extends z.ZodObject>(
  useCase: AnyUseCase<Input>,
  { takes, hides, ...place }: EndpointPlace & Offer<Input>,
): Promise<Endpoint> {
  const { input, output } = await useCase.schemas();
  return {
    ...place,
    input: z.object(Object.fromEntries(takes.map((name) => [name, input.shape[name]]))),
    output: hides ? z.object(without((output as z.ZodObject).shape, hides)) : output,
    async run(given, { runtime, signal, log }) {
      const result = await useCase(runtime, given as z.input<Input>, { signal, log });
      return hides ? without(result as Record<string, unknown>, hides) : result;
    },
  };
}
