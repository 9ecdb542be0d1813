// What last came of each URL that a spider has met.
import { z } from "zod";
import { REASONS } from "../../../core/outcomes.ts";
import { URL_STATES, type UrlSummary } from "../../../store/overview.ts";
import { projectInput, storedSpiderInput } from "../../runtime/inputs.ts";
import { reasonCodeSchema } from "../../runtime/page-schemas.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findStoredSpider } from "../find-spider.ts";

const oneSpiderInput = z.object({ spider: storedSpiderInput, project: projectInput });

const outcomeSchema = z.enum(URL_STATES);

const urlSchema = z
  .object({
    url: z.string(),
    outcome: outcomeSchema,
    reason: reasonCodeSchema.nullable().describe("Why it, or under stored some of its rows, gave no item."),
    message: z.string().nullable(),
    status: z.int().nullable().describe("The HTTP status of its last fetch."),
    redirect_to: z.string().nullable(),
    found_on: z.string().nullable(),
    depth: z.int(),
    first_seen_at: z.string(),
    fetched_at: z.string().nullable(),
    item_id: z.int().nullable().describe("Its item, which may come from an earlier fetch."),
  })
  .meta({ id: "UrlOutcome" });

function urlOutput(record: UrlSummary): z.output<typeof urlSchema> {
  const { url, outcome, reason, message, status, depth } = record;
  return {
    url,
    outcome,
    reason,
    message,
    status,
    redirect_to: record.redirectTo,
    found_on: record.foundOn,
    depth,
    first_seen_at: record.firstSeenAt,
    fetched_at: record.fetchedAt,
    item_id: record.itemId,
  };
}

/** In the order in which they were first met. */
export const pageOfUrls = useCase(
  {
    input: oneSpiderInput.extend({
      outcome: outcomeSchema.optional().describe("Only those with this outcome."),
      reason: reasonCodeSchema.optional().describe("Only those with this reason."),
      ...pagingInputs,
    }),
    output: pagedSchema(urlSchema),
  },
  async (runtime, { spider: name, project, limit, cursor, ...wanted }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const afterId = positionOf(cursor, z.int());
    const found = await workspace.store.overview.urls(spider, { ...wanted, afterId, limit: limit + 1 });
    const { data, next_cursor } = firstPageOf(found, limit, ({ id }) => id);
    return { data: data.map(urlOutput), next_cursor };
  },
);

const countsSchema = z.object({
  total: z.int(),
  outcomes: z.record(outcomeSchema, z.int()),
  reasons: z
    .array(z.object({ outcome: outcomeSchema, reason: reasonCodeSchema, meaning: z.string(), count: z.int() }))
    .describe("The most frequent first."),
});

const sumOf = (groups: { count: number }[]) => groups.reduce((sum, { count }) => sum + count, 0);

export const countUrls = useCase(
  { input: oneSpiderInput, output: countsSchema },
  async (runtime, { spider: name, project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const counts = await workspace.store.overview.urlCounts(await findStoredSpider(name, workspace));
    const totals = URL_STATES.map((state) => [state, sumOf(counts.filter(({ outcome }) => outcome === state))]);
    const reasons = counts.flatMap(({ outcome, reason, count }) =>
      reason ? { outcome, reason, meaning: REASONS[reason], count } : [],
    );
    return {
      total: sumOf(counts),
      outcomes: Object.fromEntries(totals),
      reasons: reasons.sort((a, b) => b.count - a.count),
    };
  },
);
