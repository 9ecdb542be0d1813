import { type Placeholder, type SQL, sql } from "drizzle-orm";

/** `{a: ?a, b: ?b}`, for the values of a prepared statement. They reach the driver as given, so pass 0 and 1 for flags. */
export function placeholders<const Name extends string>(...names: Name[]): Record<Name, SQL> {
  return Object.fromEntries(names.map((name) => [name, sql`${sql.placeholder(name)}`])) as Record<Name, SQL>;
}

/** One named value of a prepared statement. */
export const value = sql.placeholder;

/** A limit for a prepared statement. Without the `+ 0`, SQLite would compile the statement again at each use. */
export const limitOf = (rows: number | Placeholder) => sql`${rows} + 0` as unknown as Placeholder;
