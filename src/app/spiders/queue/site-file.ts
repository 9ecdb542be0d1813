import { MAX_LIST_FILE_BYTES } from "../../../core/limits.ts";
import { parseSiteList, type SiteList } from "../../../spider/site-list.ts";
import type { FileInput } from "../../runtime/inputs.ts";
import { readFileInput } from "../../runtime/read-input.ts";
import type { Runtime } from "../../runtime/runtime.ts";

/** @throws ConfigError if the file cannot be read as a list of sites */
export function readSiteFile(runtime: Runtime, file: FileInput): SiteList {
  const { label, bytes } = readFileInput(runtime, file, MAX_LIST_FILE_BYTES);
  return parseSiteList(bytes, label, runtime.optionName);
}
