// What crawls have learned of a spider's traps, inside the caller's transaction.
import { and, eq } from "drizzle-orm";
import type { Connection } from "../connection.ts";
import { placeholders, value } from "../placeholders.ts";

/** The notes of one kind, each about a subject such as an address. They are stored, so no field of one may be renamed. */
export function trapNotes<Note extends object>(
  { db, dialect, insertAll, tables: { trapNotes: notes } }: Connection,
  spiderId: number,
  kind: string,
) {
  const keyOf = (subject: string) => `${kind} ${subject}`;
  const subjectOf = (key: string) => key.slice(keyOf("").length);
  const withKeys = and(eq(notes.spiderId, spiderId), dialect.keyIn(notes.key, value("keys")));
  const find = db.select({ key: notes.key, note: notes.note }).from(notes).where(withKeys).prepare();
  const update = db.update(notes).set(placeholders("note")).where(withKeys).returning({ id: notes.id }).prepare();

  async function readAll(subjects: Iterable<string>): Promise<Map<string, Note>> {
    const keys = [...new Set(subjects)].map(keyOf);
    const rows = keys.length === 0 ? [] : await find.execute({ keys: dialect.list(keys) });
    return new Map(rows.map(({ key, note }) => [subjectOf(key), JSON.parse(note)]));
  }

  return {
    readAll,
    read: async (subject: string) => (await readAll([subject])).get(subject),
    async write(subject: string, content: Note): Promise<void> {
      const key = keyOf(subject);
      const note = JSON.stringify(content);
      const updated = await update.execute({ keys: dialect.list([key]), note });
      if (updated.length === 0) await insertAll(notes, [{ spiderId, key, note }]);
    },
  };
}

export type TrapNotes<Note extends object> = ReturnType<typeof trapNotes<Note>>;
