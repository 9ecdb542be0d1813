// What both drivers give of a database whose tables are not ours.

export type PythonRow = Record<string, string | number | boolean | null | undefined>;

export interface ForeignDatabase {
  location: string;
  tables: string[];
  /** The rows come in the order of their ids. Read one table at a time. */
  rows(table: string): AsyncIterable<PythonRow>;
  close(): Promise<void>;
}
