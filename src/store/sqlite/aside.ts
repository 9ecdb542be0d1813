// Statements that may take seconds run in a thread, since the driver holds the thread that calls it.
import Database from "better-sqlite3";
import { SideThread } from "../../core/side-thread.ts";
import type { SearchTerms } from "../search-terms.ts";
import type { IndexSearch } from "../sql/connection.ts";
import type * as sideWork from "./side-work.ts";

type Explained = <T>(operation: () => PromiseLike<T>) => Promise<T>;

/** No call is given a signal, since a thread that ends in the middle of a statement may take the process with it. */
export function aside(path: string, explained: Explained) {
  const thread = new SideThread<typeof sideWork>("dist/store/sqlite/side-work.js");
  const resultOf = <T>(call: Promise<sideWork.SideResult<T>>) =>
    explained(async () => {
      const result = await call;
      if ("failure" in result) throw new Database.SqliteError(result.failure.message, result.failure.code);
      return result.value;
    });
  return {
    search: (terms: SearchTerms): IndexSearch => ({
      rank: (among) => resultOf(thread.call("rankIn", { path, terms, among })),
      snippetOf: (id) => resultOf(thread.call("snippetIn", { path, terms, id })),
    }),
    close: () => thread.close(),
  };
}
