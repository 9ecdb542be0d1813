import { MAX_SPIDER_FILE_BYTES, readInputStream } from "../app/index.ts";

const LABEL = "standard input";

/** A file argument as use cases take it. For `-`, that is what standard input holds. */
export async function fileArgument(file: string, maxBytes: number) {
  return file === "-" ? { label: LABEL, bytes: await readInputStream(process.stdin, LABEL, maxBytes) } : file;
}

export const spiderArgument = (spider: string) => fileArgument(spider, MAX_SPIDER_FILE_BYTES);
