import type { CallerRights } from "../core/caller.ts";
import { ScrapaiError } from "../core/errors.ts";

/** The version of a spider that is not stored. */
export const NO_VERSION = 0;

export interface SaveTerms {
  /** The rights of the caller whose version this is. Absent: it is the operator's. */
  caller?: CallerRights | null | undefined;
  /** The version that the definition was made from. Replacing any other is a `conflict`. Absent: any may be replaced. */
  baseVersion?: number | undefined;
  /**
   * The definition as it was written. If the definition is the stored one, the stored text stays when this is absent,
   * or when `baseVersion` is not the current version.
   */
  text?: string | null | undefined;
  /** The operator gives the spider whole, as each crawl of a file does. New comments alone then make no new version. */
  isImport?: boolean | undefined;
}

/** @throws ScrapaiError `conflict` unless `current` is the version that a change was made from */
export function checkBaseVersion(name: string, current: { version: number } | undefined, baseVersion: number): void {
  if ((current?.version ?? NO_VERSION) === baseVersion) return;
  const conflict = (what: string) => new ScrapaiError("conflict", `spider "${name}" ${what}`);
  if (!current) throw conflict(`has no version ${baseVersion}, since it is not stored. Save it as a new spider.`);
  const fault = baseVersion === NO_VERSION ? "exists already" : `has changed since version ${baseVersion}`;
  throw conflict(`${fault}. Read its version ${current.version}, and make your change to that one.`);
}
