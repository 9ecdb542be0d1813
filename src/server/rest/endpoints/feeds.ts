import { z } from "zod";
import { createFeed, deleteFeed, type Feed, getFeed, listFeeds, rotateFeedToken } from "../../../app/index.ts";
import { feedUrl } from "../../feeds/feeds.ts";
import type { HttpContext } from "../../parts.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

const tag = "Feeds";

const withUrl = (feed: Feed, http: HttpContext) => ({ ...feed, url: feedUrl(http, feed) });

/** Only the server knows its own address, so it adds that to the use case's result. */
function amended<Result>(
  endpoint: Endpoint,
  output: z.ZodType,
  amend: (result: Result, http: HttpContext) => unknown,
): Endpoint {
  if (!("run" in endpoint)) return endpoint;
  return {
    ...endpoint,
    output,
    run: async (input, call) => amend((await endpoint.run(input, call)) as Result, call.http),
  };
}

export async function feedEndpoints(): Promise<Endpoint[]> {
  const url = z.string().describe("The address to give a feed reader. It has the token.");
  const feed = (await getFeed.schemas()).output.extend({ url }).meta({ id: "Feed" });
  const page = (await listFeeds.schemas()).output.extend({ data: z.array(feed) });
  const [list, remove, ...givingFeed] = await Promise.all([
    endpointFor(listFeeds, {
      method: "get",
      path: "/feeds",
      id: "listFeeds",
      tag,
      summary: "List a project's Atom feeds",
      takes: ["project", "spider", "limit", "cursor"],
    }),
    endpointFor(deleteFeed, {
      method: "delete",
      path: "/feeds/{feed}",
      id: "deleteFeed",
      tag,
      summary: "Delete a feed",
      takes: ["feed", "project"],
    }),
    endpointFor(createFeed, {
      method: "post",
      path: "/feeds",
      id: "createFeed",
      tag,
      status: 201,
      summary: "Make an Atom feed of a spider or a search",
      takes: ["project", "spider", "search", "title", "entries"],
    }),
    endpointFor(getFeed, {
      method: "get",
      path: "/feeds/{feed}",
      id: "getFeed",
      tag,
      summary: "Read a feed's address and settings",
      takes: ["feed", "project"],
    }),
    endpointFor(rotateFeedToken, {
      method: "post",
      path: "/feeds/{feed}/rotate-token",
      id: "rotateFeedToken",
      tag,
      summary: "Give a feed a new token, which closes its old address",
      takes: ["feed", "project"],
    }),
  ]);
  return [
    amended<{ data: Feed[] }>(list, page, (found, http) => ({
      ...found,
      data: found.data.map((one) => withUrl(one, http)),
    })),
    ...givingFeed.map((endpoint) => amended(endpoint, feed, withUrl)),
    remove,
  ];
}
