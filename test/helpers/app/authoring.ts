// Temporary: the calls that older tests make, on top of today's app layer.
import { spiderDestination, writeSpider as writeSpiderText, writeWholeFile } from "../../../src/app/index.ts";
import { inOldRuntime } from "./runtime.ts";

export const writeSpider = (url, options, log) =>
  inOldRuntime(options, async (runtime, { output, force, ...input }) => {
    const { name, path, format, next } = await spiderDestination(runtime, { url, name: input.name, output, force });
    const { text, ...written } = await writeSpiderText(runtime, { ...input, url, name, format }, { log });
    await writeWholeFile(path, [text]);
    return { ...written, path, next };
  });
