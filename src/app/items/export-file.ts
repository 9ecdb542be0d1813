import { z } from "zod";
import { exportParts } from "../../export/export-parts.ts";
import { isWarc, ONE_FILE_FORMATS } from "../../export/terms.ts";
import { stream } from "../runtime/use-case.ts";
import { exportEventSchema, exportInput, exportItems } from "./export-items.ts";
import { emptyWarc } from "./export-warc.ts";

const fileInput = exportInput.extend({
  format: z.enum(ONE_FILE_FORMATS).default("jsonl").describe("The file's format."),
});

async function* noItems() {}

/** As `exportItems`, but it always gives one file. Without items, that is an empty one of its format. */
export const exportFile = stream(
  { input: fileInput, output: exportEventSchema },
  async function* (runtime, input, context) {
    let hasStarted = false;
    for await (const event of exportItems(runtime, input, context)) {
      hasStarted ||= event.kind === "start";
      if (!hasStarted) {
        yield { kind: "start" as const, spider: input.spider };
        const { format } = input;
        if (isWarc(format)) yield { kind: "content" as const, content: await emptyWarc(input.spider, format) };
        else yield* exportParts(noItems, { format, chunks: undefined });
      }
      yield event;
    }
  },
);
