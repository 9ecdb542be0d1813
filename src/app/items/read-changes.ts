import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { changeRow } from "../../export/chunk-rows.ts";
import { projectInput } from "../runtime/inputs.ts";
import { itemChangeSchema } from "../runtime/item-schemas.ts";
import { stream } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { chunksInput } from "./chunks-input.ts";

const POLL_MS = 300;

const changesInput = z.object({
  spider: z.string().optional().describe("A stored spider. Default: every spider of the project."),
  project: projectInput,
  after: z.int().min(0).default(0).describe("The seq of the last change that you have handled."),
  follow: z.boolean().default(false).describe("Wait for more changes, until the call is aborted."),
});

const chunkSchema = z.object({ id: z.string(), hash: z.string(), headings: z.array(z.string()), text: z.string() });

const changeRowSchema = itemChangeSchema
  .omit({ item: true })
  .extend({ chunks: z.array(chunkSchema).optional().describe("When asked for, in place of content and markdown.") })
  .loose()
  .describe("A change, followed by the columns that an export gives its item.");

/**
 * Each item that is new, changed or removed since `after`, once, in commit order. It is safe while crawls write.
 * An abort just ends the stream, since the reader can go on from the last `seq` that it got.
 */
export const readChanges = stream(
  { input: changesInput, output: itemChangeSchema },
  async function* (runtime, { spider: name, project, after, follow }, { signal }) {
    const workspace = await workspaceOf({ runtime, project });
    const spider = name === undefined ? undefined : await findStoredSpider(name, workspace);
    // The reader has seen every item as it was at this seq. An item that it has not seen is reported as new.
    let caughtUpAt = after;
    let lastSeq = after;
    while (!signal.aborted) {
      const batch = await workspace.store.changesAfter(workspace.project, spider, caughtUpAt, lastSeq);
      yield* batch;
      lastSeq = batch.at(-1)?.seq ?? lastSeq;
      if (batch.length > 0) continue;
      if (!follow) return;
      caughtUpAt = lastSeq;
      await sleep(POLL_MS, undefined, { signal }).catch(() => {});
    }
  },
);

/** The same changes, each as one flat row. */
export const readChangeRows = stream(
  { input: changesInput.extend({ chunks: chunksInput }), output: changeRowSchema },
  async function* (runtime, { chunks, ...wanted }, context) {
    for await (const change of readChanges(runtime, wanted, context)) yield changeRow(change, chunks);
  },
);
