// Calls the REST API. A route is named as in its reference, such as "GET /spiders/{spider}".
import { reportConnection } from "./connection.ts";
import type { Routes, Error as ServerError } from "./routes.d.ts";

export type Route = keyof Routes;
export type InputOf<R extends Route> = Routes[R]["input"];
export type OutputOf<R extends Route> = Routes[R]["output"];
export type Problem = NonNullable<ServerError["error"]["problems"]>[number];

/** A proxy answers with these, and not in the API's form, while the server behind it is down. */
const GATEWAY_STATUSES = [502, 503, 504];

export class ApiError extends Error {
  readonly code: string;
  readonly problems: Problem[];

  constructor({ code, message, problems = [] }: Omit<ServerError["error"], "request_id">) {
    super(message);
    this.code = code;
    this.problems = problems;
  }
}

export const hasCode = (error: unknown, code: string): error is ApiError =>
  error instanceof ApiError && error.code === code;

function requestFor(route: Route, input: object): { method: string; url: string; body?: string } {
  const [method = "", template = ""] = route.split(" ");
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  const values = new Map(given);
  const path = template.replace(/\{(\w+)\}/g, (_braces, name) => encodeURIComponent(values.get(name)));
  const outsidePath = given.filter(([name]) => !template.includes(`{${name}}`));
  const hasBody = method !== "GET" && method !== "DELETE";
  const isInQuery = ([name]: [string, unknown]) => !hasBody || name === "project";
  const pairs = outsidePath.filter(isInQuery).flatMap(([name, value]) => [value].flat().map((one) => [name, `${one}`]));
  const query = pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
  const body = Object.fromEntries(outsidePath.filter((entry) => !isInQuery(entry)));
  return { method, url: `/api/v1${path}${query}`, body: hasBody ? JSON.stringify(body) : undefined };
}

/** For what the browser fetches by itself: a download, or a frame. */
export const addressOf = <R extends Route>(route: R, input: InputOf<R>) => requestFor(route, input).url;

const isJson = (reply: Response) => reply.headers.get("content-type")?.startsWith("application/json");

function serverGone(): ApiError {
  reportConnection("gone");
  return new ApiError({ code: "server_gone", message: "The server does not answer. Try again when it is back." });
}

async function failureOf(reply: Response): Promise<ApiError> {
  if (reply.status === 401) reportConnection("signed_out");
  if (isJson(reply)) return new ApiError(((await reply.json()) as ServerError).error);
  if (GATEWAY_STATUSES.includes(reply.status)) return serverGone();
  return new ApiError({ code: "http_status", message: `The server answered with status ${reply.status}.` });
}

/** @throws ApiError */
export async function call<R extends Route>(route: R, input: InputOf<R>, signal?: AbortSignal): Promise<OutputOf<R>> {
  const { url, ...request } = requestFor(route, input);
  try {
    const reply = await fetch(url, { ...request, signal, headers: { "content-type": "application/json" } });
    if (!reply.ok) throw await failureOf(reply);
    return await (isJson(reply) ? reply.json() : reply.text());
  } catch (error) {
    // This is how `fetch` reports any failure of the network.
    throw error instanceof TypeError ? serverGone() : error;
  }
}
