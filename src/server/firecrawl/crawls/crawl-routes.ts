import { cancelScrapeSet, listActiveCrawls } from "../../../app/index.ts";
import { jsonReply } from "../../http/json.ts";
import type { HttpApp, HttpContext, Serving } from "../../parts.ts";
import type { Version } from "../fields.ts";
import { answerBatchStart, answerCrawlStart } from "./start.ts";
import { answerErrors, answerStatus } from "./status.ts";

/** Python needs one, and this server has no teams. */
const TEAM_ID = "scrapai";

async function answerActive(http: HttpContext, { runtime }: Serving): Promise<Response> {
  const crawls = (await listActiveCrawls(runtime, {})).map(({ id, created_at, limit, plan: { url, ...options } }) => ({
    id,
    teamId: TEAM_ID,
    url,
    created_at,
    options: { ...options, limit },
  }));
  return jsonReply(http, { success: true, crawls });
}

async function answerCancel(http: HttpContext, id: string, { runtime, log }: Serving): Promise<Response> {
  await cancelScrapeSet(runtime, { id }, { log });
  return jsonReply(http, { success: true, status: "cancelled" });
}

export function addCrawlRoutes(app: HttpApp, version: Version, serving: Serving): void {
  app.post(`/${version}/crawl`, (http) => answerCrawlStart(http, version, serving));
  app.post(`/${version}/batch/scrape`, (http) => answerBatchStart(http, version, serving));
  app.get(`/${version}/crawl/active`, (http) => answerActive(http, serving));
  // Either address answers for either kind, since some clients ask for a batch's status as for a crawl's.
  for (const route of [`/${version}/crawl`, `/${version}/batch/scrape`] as const) {
    app.get(`${route}/:id`, (http) => answerStatus(http, http.req.param("id"), serving));
    app.delete(`${route}/:id`, (http) => answerCancel(http, http.req.param("id"), serving));
    app.get(`${route}/:id/errors`, (http) => answerErrors(http, http.req.param("id"), serving));
  }
}
