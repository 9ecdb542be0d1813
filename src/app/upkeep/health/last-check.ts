// Keeps a check's verdict with its spider, since a job is deleted in time and a command leaves only files.
import { isDeepStrictEqual } from "node:util";
import { nowInIso } from "../../../core/clock.ts";
import { ScrapaiError } from "../../../core/errors.ts";
import type { Log } from "../../../core/log.ts";
import type { SpiderHealth } from "../../../drift/health/summary.ts";
import type { CheckVerdict } from "../../../store/overview.ts";
import type { StoredSpider } from "../../../store/store.ts";
import type { FileInput } from "../../runtime/inputs.ts";
import type { Workspace } from "../../runtime/workspace.ts";
import { findSpiderSource } from "../../spiders/find-spider.ts";
import { nameOf } from "../../spiders/save-source.ts";

/** Undefined for a file that is faulty or differs from what is stored, whose check says nothing of the stored spider. */
export async function storedVersionOf(reference: FileInput, workspace: Workspace): Promise<StoredSpider | undefined> {
  try {
    const source = await findSpiderSource(reference, workspace);
    const stored = source.stored ?? (await workspace.store.findSpider(workspace.project, nameOf(source)));
    return isDeepStrictEqual(stored?.definition, source.definition) ? stored : undefined;
  } catch (error) {
    if (!(error instanceof ScrapaiError)) throw error;
    return undefined;
  }
}

interface EndedCheck {
  checked: StoredSpider;
  health: SpiderHealth;
  isOffline: boolean;
}

/** The check's own result must not be lost to a database that cannot be written. */
export async function keepVerdict({ checked, health, isOffline }: EndedCheck, { store }: Workspace, log: Log) {
  const verdict: CheckVerdict = {
    kind: isOffline ? "records" : "site",
    version: checked.version,
    checkedAt: nowInIso(),
    diagnosis: health.diagnosis,
    finding: health.findings[0]?.message ?? null,
  };
  try {
    await store.overview.recordCheck(checked, verdict, health);
  } catch (error) {
    if (!(error instanceof ScrapaiError)) throw error;
    log("warning", `This check of ${checked.name} is not kept for the web page: ${error.message}`);
  }
}
