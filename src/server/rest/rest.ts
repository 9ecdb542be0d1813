// The REST API: each area's endpoints as routes, and the document that describes them.
import { loadProblemSchema, ScrapaiError } from "../../app/index.ts";
import { jsonReply } from "../http/json.ts";
import { withinTime } from "../http/time-limit.ts";
import { MAX_CALL_MS } from "../limits.ts";
import type { HttpApp, HttpContext, Serving } from "../parts.ts";
import type { Endpoint } from "./endpoint.ts";
import { copyEndpoints } from "./endpoints/copies.ts";
import { feedEndpoints } from "./endpoints/feeds.ts";
import { itemEndpoints } from "./endpoints/items.ts";
import { jobEndpoints } from "./endpoints/jobs.ts";
import { outcomeEndpoints } from "./endpoints/outcomes.ts";
import { overviewEndpoints } from "./endpoints/overview.ts";
import { pageEndpoints } from "./endpoints/pages.ts";
import { pickEndpoints } from "./endpoints/picks.ts";
import { scheduleEndpoints } from "./endpoints/schedules.ts";
import { spiderEndpoints } from "./endpoints/spiders.ts";
import { webhookEndpoints, webhookMessages } from "./endpoints/webhooks.ts";
import { API_ROOT, openApiDocument } from "./openapi.ts";
import { inputReader } from "./parameters.ts";

/** In the order of the reference page. */
const AREAS = [
  spiderEndpoints,
  overviewEndpoints,
  jobEndpoints,
  outcomeEndpoints,
  itemEndpoints,
  pageEndpoints,
  copyEndpoints,
  pickEndpoints,
  scheduleEndpoints,
  webhookEndpoints,
  feedEndpoints,
];

const routeOf = ({ path }: Endpoint) => `${API_ROOT}${path.replace(/\{(\w+)\}/g, ":$1")}`;

function handlerOf(endpoint: Endpoint, serving: Serving): (http: HttpContext) => Promise<Response> {
  const readInput = inputReader(endpoint);
  const { maxAtOnce = Number.POSITIVE_INFINITY } = endpoint;
  let underWay = 0;
  return async (http) => {
    const input = await readInput(http);
    if (underWay >= maxAtOnce)
      throw new ScrapaiError("busy", `This route has ${maxAtOnce} calls under way. Try again shortly.`);
    underWay++;
    return withinTime(MAX_CALL_MS, http.req.raw.signal, async (signal) => {
      const call = { ...serving, http, signal };
      if ("respond" in endpoint) return endpoint.respond(input, call);
      return jsonReply(http, await endpoint.run(input, call), endpoint.status);
    }).finally(() => underWay--);
  };
}

function refuseOtherMethods(app: HttpApp, endpoints: readonly Endpoint[]): void {
  for (const route of new Set(endpoints.map(routeOf))) {
    const methods = endpoints.filter((one) => routeOf(one) === route).map(({ method }) => method.toUpperCase());
    app.all(route, (http) => {
      http.header("allow", methods.join(", "));
      throw new ScrapaiError("method_not_allowed", `This route takes ${methods.join(" or ")}.`);
    });
  }
}

const allEndpoints = async () => (await Promise.all(AREAS.map((endpointsOf) => endpointsOf()))).flat();

/** The OpenAPI document. */
export async function describeRest(): Promise<object> {
  return openApiDocument(await allEndpoints(), await webhookMessages(), await loadProblemSchema());
}

export async function addRest(app: HttpApp, serving: Serving): Promise<void> {
  const endpoints = await allEndpoints();
  for (const endpoint of endpoints) app.on(endpoint.method, routeOf(endpoint), handlerOf(endpoint, serving));
  refuseOtherMethods(app, endpoints);
  let document: object | undefined;
  app.get("/openapi.json", async (http) => {
    document ??= await describeRest();
    return jsonReply(http, document);
  });
}
