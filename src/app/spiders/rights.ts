// Whose rights a spider runs with, and what a caller is shown of the operator's.
import { isDeepStrictEqual } from "node:util";
import type { CallerRights } from "../../core/caller.ts";
import { differences, pathText } from "../../core/difference.ts";
import { ConfigError } from "../../core/errors.ts";
import { withSecretsHidden } from "../../spider/secrets.ts";
import type { BuildOptions } from "../../spider/spider.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { SpiderSource } from "./find-spider.ts";

/** A stored spider, or an earlier version of one. */
export type Version = Pick<StoredSpider, "definition" | "text" | "caller">;

/** What one run is given beside the spider. */
export type Overrides = Pick<BuildOptions, "startUrls" | "settings">;

/** `since` only leaves pages out, so it is the one setting with which a caller steers nothing. */
function steersSpider({ startUrls, settings = {} }: Overrides): boolean {
  return startUrls !== undefined || Object.keys(settings).some((name) => name !== "CRAWL_SINCE");
}

/** A server goes by its own list of today. Any other process has none, and goes by the one that was stored. */
export const rightsOfVersion = ({ caller }: Version, runtime: Runtime) =>
  caller ? (runtime.caller ?? caller) : undefined;

/** A caller who steers the operator's spider could have its secrets sent anywhere. @throws ConfigError */
export function refuseSecrets({ definition, caller }: Version, label: string): void {
  const secrets = caller ? [] : differences(definition, withSecretsHidden(definition));
  if (secrets.length === 0) return;
  const problem = "it is the operator's, and a caller may run it only with the spider as it is";
  const fix = "Give no URLs or settings of your own, or save the spider without it.";
  throw new ConfigError(secrets.map(({ path }) => ({ file: label, key: pathText(path), problem, fix })));
}

/** Undefined for the operator's rights. @throws ConfigError if a caller would take over the operator's secrets */
export function rightsToRun(source: SpiderSource, overrides: Overrides, runtime: Runtime): CallerRights | undefined {
  const { stored, definition, label } = source;
  // Any other definition has the rights of whoever gave it.
  if (!stored || !isDeepStrictEqual(stored.definition, definition)) return runtime.caller;
  if (!runtime.caller || !steersSpider(overrides)) return rightsOfVersion(stored, runtime);
  refuseSecrets(stored, label);
  return runtime.caller;
}

/** Every definition that a use case gives out goes through this. */
export function shownDefinition({ definition, caller }: Version, runtime: Runtime): Record<string, unknown> {
  return runtime.caller && !caller ? withSecretsHidden(definition) : definition;
}
