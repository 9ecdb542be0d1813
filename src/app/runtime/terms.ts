// What front ends need of the lower layers to check flags, tell results and write files.
export type { CallerRights } from "../../core/caller.ts";
export { allowCompilerSettings } from "../../core/compiler-settings.ts";
export {
  ConfigError,
  codeOf,
  describeProblem,
  messageOf,
  NotFoundError,
  PageError,
  type Problem,
  ScrapaiError,
} from "../../core/errors.ts";
export { FOCUSES } from "../../core/extractor-names.ts";
export { isGarbled, LIKELIEST_CHARSET } from "../../core/garbled.ts";
export { readInputFile, readInputStream } from "../../core/input.ts";
export { callbackOf, isBlank } from "../../core/item.ts";
export { describeLoss, describeLostPages, leftOutOf, lostMuch } from "../../core/left-out.ts";
export { MAX_PAGE_BYTES, MAX_SITEMAP_BYTES, MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
export { LOG_LEVELS, type Log, type LogLevel } from "../../core/log.ts";
export { suggest } from "../../core/nearest.ts";
export { asFlag, asSnakeCase, refuseUnknownOptions } from "../../core/option-names.ts";
export { OUTCOMES } from "../../core/outcomes.ts";
export { packageFile, VERSION } from "../../core/package-files.ts";
export { definePlugin } from "../../core/plugins.ts";
export { wellFormedJson } from "../../core/well-formed.ts";
export { writeFailure, writeUnderFreeName, writeWholeFile, writeWholeFolder } from "../../export/write-file.ts";
