// An inspector lends a query's rows to a callback, inside its transaction. This lets a reader pull them instead.
import type { Inspector, SelectedRows } from "./store.ts";

type PulledPart = { columns: string[] } | { row: (string | number | null)[] };

interface LentSelection extends SelectedRows {
  /** Each of these ends the callback, and so the transaction. */
  finish(): void;
  fail(error: unknown): void;
}

/** Gives the columns, and then each row. */
export async function* pullSelection(inspector: Inspector, sql: string): AsyncGenerator<PulledPart> {
  let transaction: Promise<void> | undefined;
  const lent = await new Promise<LentSelection>((lend, refuse) => {
    transaction = inspector.select(
      sql,
      (selection) => new Promise((finish, fail) => lend({ ...selection, finish, fail })),
    );
    transaction.catch(refuse);
  });
  try {
    yield { columns: lent.columns };
    for await (const row of lent.rows) yield { row };
  } catch (error) {
    // The inspector rolls back, and throws the error below in its own words.
    lent.fail(error);
  } finally {
    lent.finish();
    await transaction;
  }
}
