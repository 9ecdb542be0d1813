// What crawls have learned of a spider's traps, inside the caller's transaction.
import { eq } from "drizzle-orm";
import { value } from "../placeholders.ts";
import type { BufferedConnection } from "../write-buffer.ts";

/**
 * The notes of one kind, each about a subject such as an address. They are stored, so no field of one may be renamed.
 * It remembers what it has read, so a transaction must have only one for each kind.
 */
export function trapNotes<Note extends object>(
  { db, dialect, buffer, tables: { trapNotes: notes } }: BufferedConnection,
  spiderId: number,
  kind: string,
) {
  const keyOf = (subject: string) => `${kind} ${subject}`;
  const subjectOf = (key: string) => key.slice(keyOf("").length);
  const withKeys = dialect.keyInScope(notes, eq(notes.spiderId, spiderId), notes.key, value("keys"));
  const find = db.select({ id: notes.id, key: notes.key, note: notes.note }).from(notes).where(withKeys).prepare();
  const byKey = buffer.lookup([notes], async (keys: string[]) => {
    const rows = await find.execute({ keys: dialect.list(keys) });
    return rows.map(({ key, id, note }) => [key, { id, note }] as const);
  });

  async function readAll(subjects: Iterable<string>): Promise<Map<string, Note>> {
    const rows = await byKey.getAll(Array.from(subjects, keyOf));
    return new Map(Array.from(rows, ([key, { note }]) => [subjectOf(key), JSON.parse(note)]));
  }

  return {
    readAll,
    read: async (subject: string) => (await readAll([subject])).get(subject),
    async write(subject: string, content: Note): Promise<void> {
      const key = keyOf(subject);
      const note = JSON.stringify(content);
      const stored = await byKey.get(key);
      if (stored) buffer.update(notes, stored.id, { note });
      const [id] = stored ? [stored.id] : await buffer.insertWithIds(notes, [{ spiderId, key, note }]);
      byKey.set(key, { id: id as number, note });
    },
  };
}

export type TrapNotes<Note extends object> = ReturnType<typeof trapNotes<Note>>;
