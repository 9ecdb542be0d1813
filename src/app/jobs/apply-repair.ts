// Saves the changes that a repair job has found, as its result shows them. A second search might find others.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { valueAt, withChanges } from "../../core/difference.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { saveVersion } from "../spiders/versions.ts";
import type { RepairReport } from "../upkeep/index.ts";
import { found, jobIdInput } from "./queue/describe.ts";

const output = z.object({ spider: z.string(), project: z.string(), version: z.int() });

/** The spider keeps its rights. @throws ScrapaiError `no_changes`, or `conflict` if the spider has changed since */
export const applyRepair = useCase({ input: z.object({ id: jobIdInput }), output }, async (runtime, { id }) => {
  const job = found(await (await runtime.store()).jobs.find(id));
  const report = job.kind === "repair" ? (job.result as RepairReport | null) : null;
  // An earlier release's result has no changes by field.
  const changes = report?.fields.flatMap((field) => field.changes ?? []) ?? [];
  if (!report || changes.length === 0)
    throw new ScrapaiError("no_changes", "This job has no changes to apply. Only a repair that has found some does.");

  const workspace = await workspaceOf({ runtime, project: job.project });
  const stored = await findStoredSpider(report.spider, workspace);
  const { name: spider, project, definition, version } = stored;
  const holds = (side: "before" | "after") =>
    changes.every((change) => isDeepStrictEqual(valueAt(definition, change.path) ?? null, change[side]));
  const isAppliedAlready = version === report.version + 1 && holds("after");
  if (isAppliedAlready) return { spider, project, version };
  // A spider that was deleted and made anew may have the same version.
  if (version !== report.version || !holds("before"))
    throw new ScrapaiError("conflict", `Spider "${spider}" has changed since this repair was found. Search again.`);

  const edits = changes.map(({ path, after }) => ({ path, after: after ?? undefined }));
  const saved = await saveVersion(stored, definition, withChanges(definition, edits), workspace);
  return { spider, project, version: saved.version };
});
