// Running the user's own SQL. Reading and writing are apart, so that a front end can ask before a write.
import { z } from "zod";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import { pullSelection } from "../../store/pull-selection.ts";
import { stream, useCase } from "../runtime/use-case.ts";
import { inOwnWorkspace } from "../runtime/workspace.ts";

const selectionPartSchema = z.union([
  z.object({ columns: z.array(z.string()) }).describe("Comes first, also when there are no rows."),
  z.object({ row: z.array(z.union([z.string(), z.number(), z.null()])) }),
]);

export type SelectionPart = z.output<typeof selectionPartSchema>;

/** @throws ScrapaiError `query_writes` for an UPDATE or a DELETE, which it does not run */
export const selectRows = stream(
  { input: z.object({ sql: z.string().describe("One SELECT statement.") }), output: selectionPartSchema },
  async function* (runtime, { sql }, { signal }) {
    // The open cursor would keep other calls from using the shared connection.
    const store = await runtime.connect();
    try {
      if (await store.inspector.writes(sql))
        throw new ScrapaiError("query_writes", "the statement would change the database, so it was not run.");
      for await (const part of pullSelection(store.inspector, sql)) {
        if (signal.aborted) throw new ScrapaiError("interrupted", "the query was interrupted.");
        yield part;
      }
    } finally {
      await store.close();
    }
  },
);

export const changeRows = useCase(
  {
    input: z.object({ sql: z.string().describe("One UPDATE or DELETE statement. It cannot be undone.") }),
    output: z.object({ changed: z.int().describe("How many rows.") }),
  },
  (runtime, { sql }) =>
    inOwnWorkspace({ runtime }, async ({ store: { inspector } }) => {
      if (await inspector.writes(sql)) return { changed: await inspector.change(sql) };
      const fix = "Give an UPDATE or a DELETE.";
      throw new ConfigError({ key: runtime.optionName("sql"), problem: "the statement changes nothing", fix });
    }),
);
