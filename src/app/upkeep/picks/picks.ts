// Turns a pick on a page's copy into a draft of the spider, and tries that on several pages. It saves nothing.
import type { z } from "zod";
import { NotFoundError } from "../../../core/errors.ts";
import { pageKey } from "../../../spider/identity.ts";
import type { StoredSpider } from "../../../store/store.ts";
import { inThread } from "../../runtime/thread.ts";
import { useCase } from "../../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { buildDraft } from "../../spiders/drafts/draft.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";
import { findKnownSpider } from "../../spiders/known-spider.ts";
import { shownDefinition } from "../../spiders/rights.ts";
import { snapshotOfCopy } from "../copies/held.ts";
import { pageFinderFor } from "./page-finder.ts";
import { changesBetween, rebased } from "./rebase.ts";
import { pickInput, pickOutput } from "./schemas.ts";

/** The draft as changes to the spider's current version. @throws ScrapaiError `conflict` */
async function currentDraft(asked: z.output<typeof pickInput>, stored: StoredSpider, { runtime, store }: Workspace) {
  const { definition, baseVersion = stored.version } = asked;
  const current = shownDefinition(stored, runtime);
  if (!definition || baseVersion === stored.version) return definition ?? current;
  const [base] = await store.overview.versions(stored, { before: baseVersion + 1, limit: 1 });
  if (base?.version === baseVersion) return rebased(definition, shownDefinition(base, runtime), current);
  throw new NotFoundError({ key: "base_version", problem: `${stored.name} has no version ${baseVersion}` });
}

/** @throws ConfigError if the pick cannot be made, or ScrapaiError `conflict` or `copy_expired` */
export const pickOnCopy = useCase({ input: pickInput, output: pickOutput }, async (runtime, asked, context) => {
  const { pick, fresh } = asked;
  const workspace = await workspaceOf({ runtime, project: asked.project });
  const stored = await findStoredSpider(asked.spider, workspace);
  const snapshot = await snapshotOfCopy(runtime, asked.copy);
  const draft = await currentDraft(asked, stored, workspace);
  const known = await findKnownSpider(stored.name, workspace);
  const { spider: saved } = known;
  // A draft has the rights of whoever gave it, as it will once it is saved.
  const spider = pick || asked.definition ? buildDraft(stored.name, { definition: draft }, workspace).spider : saved;
  const record = await workspace.store.findUrl(stored, pageKey(snapshot.url, spider.settings));
  const page = { snapshot, isKept: !fresh && typeof record?.snapshotId === "number", rule: record?.rule ?? null };
  const { definition = draft, ...trial } = await inThread(runtime, "tryPick", {
    input: { spider, stored: saved.recipe, page, isReached: record !== undefined, fresh, pick },
    services: pageFinderFor({ ...known, stored }, workspace, context),
    signal: context.signal,
  });
  const changed = changesBetween(shownDefinition(stored, runtime), definition).length > 0;
  return { definition, base_version: stored.version, changed, ...trial };
});
