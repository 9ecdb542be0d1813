// Firecrawl's routes that we do not serve. Its MCP server offers tools for them whatever the server has, so each says why not.
import { ConfigError, NotFoundError } from "../../app/index.ts";
import type { HttpApp } from "../parts.ts";
import { NEEDS_CLOUD, NEEDS_MODEL, type Version } from "./fields.ts";

const UNSERVED = [
  {
    routes: ["extract", "agent", "deep-research", "llmstxt"],
    problem: NEEDS_MODEL,
    fix: "Use /scrape or /crawl for the text, or a spider under /api/v1 for fields.",
  },
  { routes: ["crawl/params-preview"], problem: NEEDS_MODEL, fix: "Give the crawl's options to /crawl." },
  { routes: ["search"], problem: NEEDS_CLOUD, fix: "Use /map with search to find the pages of one site." },
  { routes: ["monitor"], problem: NEEDS_CLOUD, fix: "Use a spider with a schedule and a webhook under /api/v1." },
  { routes: ["browser", "interact", "scrape/:id/interact"], problem: NEEDS_CLOUD, fix: "Use /scrape with waitFor." },
  { routes: ["parse"], problem: NEEDS_CLOUD, fix: "Give the file's URL to /scrape." },
  { routes: ["feedback", "team", "concurrency-check"], problem: NEEDS_CLOUD, fix: "This server has no accounts." },
];

/** Each covers the paths below it too. */
export function refuseUnservedRoutes(app: HttpApp, version: Version): void {
  for (const { routes, problem, fix } of UNSERVED) {
    for (const route of routes) {
      app.all(`/${version}/${route}/*`, () => {
        throw new ConfigError({ problem: `/${version}/${route} ${problem}`, fix });
      });
    }
  }
}

export function refuseUnknownRoutes(app: HttpApp, version: Version): void {
  app.all(`/${version}/*`, () => {
    const fix =
      "Of Firecrawl's routes, this server has POST /scrape, /map, /crawl and /batch/scrape, and their status.";
    throw new NotFoundError({ problem: "There is no such route", fix });
  });
}
