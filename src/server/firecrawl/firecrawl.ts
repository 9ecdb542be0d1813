// Firecrawl's protocol, v2 and v1, so that its clients can use this server by changing one URL.
import { jsonReply } from "../http/json.ts";
import type { HttpApp, Serving } from "../parts.ts";
import { addCrawlRoutes } from "./crawls/crawl-routes.ts";
import { VERSIONS } from "./fields.ts";
import { answerMap } from "./map.ts";
import { answerScrape } from "./scrape.ts";
import { refuseUnknownRoutes, refuseUnservedRoutes } from "./unserved.ts";

export { firecrawlFailure } from "./failures.ts";

export const isFirecrawlPath = (path: string) => /^\/v[12]\//.test(path);

/** Nothing is counted, but n8n tests its credentials by asking, and some programs stop when credits run low. */
const CREDITS = 1_000_000_000;
const CREDIT_USAGE = {
  v2: { remainingCredits: CREDITS, planCredits: CREDITS, billingPeriodStart: null, billingPeriodEnd: null },
  v1: { remaining_credits: CREDITS, plan_credits: CREDITS, billing_period_start: null, billing_period_end: null },
};

export function addFirecrawl(app: HttpApp, serving: Serving): void {
  for (const version of VERSIONS) {
    app.post(`/${version}/scrape`, (http) => answerScrape(http, version, serving));
    app.post(`/${version}/map`, (http) => answerMap(http, version, serving));
    app.get(`/${version}/team/credit-usage`, (http) => jsonReply(http, { success: true, data: CREDIT_USAGE[version] }));
    refuseUnservedRoutes(app, version);
    addCrawlRoutes(app, version, serving);
    refuseUnknownRoutes(app, version);
  }
}
