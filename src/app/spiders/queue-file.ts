// Temporary: until `new` calls `readSiteFile`.
import { readInputFile } from "../../core/input.ts";
import { MAX_LIST_FILE_BYTES } from "../../core/limits.ts";
import { asFlag } from "../../core/option-names.ts";
import { parseSiteList } from "../../spider/site-list.ts";

export const readSiteList = (file: string) => parseSiteList(readInputFile(file, MAX_LIST_FILE_BYTES), file, asFlag);
