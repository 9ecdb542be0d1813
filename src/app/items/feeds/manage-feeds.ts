// Making, listing and deleting Atom feeds.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { ConfigError, NotFoundError } from "../../../core/errors.ts";
import type { StoredFeed } from "../../../store/feeds.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";
import { queryInput, searchFor } from "../paged/search-items.ts";

const TOKEN_BYTES = 24;
const DEFAULT_ENTRIES = 50;
const MAX_ENTRIES = 1000;
const MAX_TITLE_CHARS = 200;

export const feedSchema = z.object({
  id: z.int(),
  project: z.string(),
  title: z.string(),
  spider: z.string().nullable().describe("Null for a search of the whole project."),
  search: z.string().nullable(),
  entries: z.int(),
  token: z.string().describe("It reads this feed, and nothing else."),
  created_at: z.string(),
});

export type Feed = z.output<typeof feedSchema>;

const newToken = () => randomBytes(TOKEN_BYTES).toString("base64url");

export function describeFeed({ id, project, title, spider, search, entries, token, createdAt }: StoredFeed): Feed {
  return { id, project, title, spider, search, entries, token, created_at: createdAt };
}

const oneFeedInput = z.object({ feed: z.int().min(1).describe("The feed's id."), project: projectInput });

/** @throws NotFoundError */
async function feedIn({ store, project }: Workspace, id: number): Promise<Feed> {
  const feed = await store.feeds.find(id);
  if (feed?.project === project) return describeFeed(feed);
  throw new NotFoundError({ problem: `project "${project}" has no feed with id ${id}`, fix: "List its feeds." });
}

const newFeedInput = z.object({
  spider: z.string().optional().describe("The spider whose items it gives. Default: every spider of the project."),
  search: queryInput.optional().describe('Only items with these words. Knows "a phrase", OR, -word and prefix*.'),
  title: z
    .string()
    .trim()
    .min(1)
    .max(MAX_TITLE_CHARS)
    .optional()
    .describe("Default: the spider's name and the search."),
  entries: z.int().min(1).max(MAX_ENTRIES).default(DEFAULT_ENTRIES).describe("How many of the latest items it shows."),
  project: projectInput,
});

export const createFeed = useCase({ input: newFeedInput, output: feedSchema }, async (runtime, input) => {
  const { spider: name, search = null, title, entries, project } = input;
  if (name === undefined && search === null)
    throw new ConfigError({ key: "spider", problem: "is missing", fix: "Give a spider, a search, or both." });
  const workspace = await workspaceOf({ runtime, project });
  const spider = name === undefined ? undefined : await findStoredSpider(name, workspace);
  // This refuses a search that has no word.
  if (search !== null) searchFor(search, "search", workspace);
  const id = await workspace.store.feeds.create({
    project: workspace.project,
    spiderId: spider?.id ?? null,
    search,
    title: title ?? [spider?.name, search].filter(Boolean).join(": "),
    entries,
    token: newToken(),
  });
  return feedIn(workspace, id);
});

const listInput = z.object({
  spider: z.string().optional().describe("Only this spider's feeds."),
  project: projectInput,
  ...pagingInputs,
});

export const listFeeds = useCase(
  { input: listInput, output: pagedSchema(feedSchema) },
  async (runtime, { spider: name, project, limit, cursor }) => {
    const afterId = positionOf(cursor, z.int()) ?? 0;
    const workspace = await workspaceOf({ runtime, project });
    const spider = name === undefined ? undefined : await findStoredSpider(name, workspace);
    const query = { project: workspace.project, spiderId: spider?.id, afterId, limit: limit + 1 };
    return firstPageOf((await workspace.store.feeds.list(query)).map(describeFeed), limit, ({ id }) => id);
  },
);

export const getFeed = useCase({ input: oneFeedInput, output: feedSchema }, async (runtime, { feed, project }) =>
  feedIn(await workspaceOf({ runtime, project }), feed),
);

/** The old token stops working at once. */
export const rotateFeedToken = useCase({ input: oneFeedInput, output: feedSchema }, async (runtime, input) => {
  const workspace = await workspaceOf({ runtime, project: input.project });
  const feed = { ...(await feedIn(workspace, input.feed)), token: newToken() };
  await workspace.store.feeds.setToken(feed.id, feed.token);
  return feed;
});

export const deleteFeed = useCase(
  { input: oneFeedInput, output: z.object({ id: z.int(), deleted: z.literal(true) }) },
  async (runtime, { feed, project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const { id } = await feedIn(workspace, feed);
    await workspace.store.feeds.delete(id);
    return { id, deleted: true as const };
  },
);
