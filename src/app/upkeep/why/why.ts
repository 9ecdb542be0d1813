import { z } from "zod";
import { OUTCOMES } from "../../../core/outcomes.ts";
import type { Explanation, StoredRecords } from "../../../reports/why/explanation.ts";
import { httpUrl } from "../../../spider/values.ts";
import type { Store, StoredSpider } from "../../../store/store.ts";
import { projectInput, spiderInput } from "../../runtime/inputs.ts";
import { attemptSchema, leftOutSchema, reasonCodeSchema } from "../../runtime/page-schemas.ts";
import { inThread } from "../../runtime/thread.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findKnownSpider } from "../../spiders/known-spider.ts";

const input = z.object({
  spider: spiderInput,
  url: httpUrl.describe("Any URL, whether a crawl has met it or not."),
  project: projectInput,
});

const output = z
  .object({
    url: z.string(),
    outcome: z.enum([...OUTCOMES, "queued", "unseen"]),
    reason: reasonCodeSchema.nullable().describe("For an unseen URL, why the spider would refuse it."),
    message: z.string().nullable(),
    found_on: z.string().nullable(),
    rule: z.string().nullable().describe("The rule that took it, or would: rules[0]."),
    status: z.int().nullable(),
    redirects: z.array(z.string()),
    attempts: z.array(attemptSchema),
    item_id: z.int().nullable(),
    rows: z.int().nullable().describe("How many of the stored rows the page gave when it was last read."),
    provenance: z.record(z.string(), z.string()).describe("Where each of the item's fields came from."),
    left_out: leftOutSchema.nullable().describe("What the stored article lacks of its page."),
    lost_much: z.boolean(),
    story: z.array(z.string()).describe("The same, in sentences."),
    advice: z.string().nullable().describe("The change that would alter the outcome."),
  })
  .meta({ id: "Explanation" }) satisfies z.ZodType<Explanation>;

function recordsOf(stored: StoredSpider | undefined, store: Store): StoredRecords {
  return {
    findUrl: async (key) => stored && store.findUrl(stored, key),
    async definitionOf(version) {
      if (!stored || version === null) return undefined;
      return (await store.overview.versions(stored, { before: version + 1, limit: 1 }))[0]?.definition;
    },
    item: async (id) => stored && (await store.readItems(stored, { id }).next()).value,
    async itemAt(url) {
      // The store looks for the URL as a part of others too.
      for await (const item of stored ? store.readItems(stored, { url }) : []) if (item.url === url) return item;
      return undefined;
    },
    pageOfRows: async (urlId) => stored && (await store.keptRows(stored).pages([urlId]))[0],
    keptPage: (snapshotId) => store.keptSnapshot(snapshotId),
  };
}

/** Tells a URL's story from the database, with no request. Its advice comes from trying changes on the kept page. */
export const explainUrl = useCase(
  { input, output },
  async (runtime, { spider: reference, url, project }, { signal }) => {
    const workspace = await workspaceOf({ runtime, project });
    const { spider, stored } = await findKnownSpider(reference, workspace);
    const optionNames = { resetDeltafetch: runtime.optionName("resetDeltafetch"), since: runtime.optionName("since") };
    return inThread(runtime, "explain", {
      input: { url, spider, optionNames },
      services: recordsOf(stored, workspace.store),
      signal,
    });
  },
);
