import { exportItems } from "../../src/app/index.ts";
import { jsonLines } from "./spider-run.ts";

/** The rows of a JSONL export of the spider `test`. */
export async function exportedRows(space, input = {}) {
  const events = await space.read(exportItems, { spider: "test", format: "jsonl", ...input });
  return jsonLines(events.map(({ content = "" }) => content).join(""));
}
