import { type SQL, sql } from "drizzle-orm";

/** `{a: ?a, b: ?b}`, for the values of a prepared statement. They reach SQLite as given, so pass 0 and 1 for flags. */
export function placeholders<const Name extends string>(...names: Name[]): Record<Name, SQL> {
  return Object.fromEntries(names.map((name) => [name, sql`${sql.placeholder(name)}`])) as Record<Name, SQL>;
}

export const value = sql.placeholder;
