// One connection to PostgreSQL, which is made again after it breaks.
import pg from "pg";
import { ScrapaiError } from "../../core/errors.ts";
import { KEPT } from "../refusals.ts";
import { explain, isUnreachable, locationOf, mostTelling } from "./failures.ts";
import { connectionAttempts } from "./tls.ts";

const CONNECT_TIMEOUT_MS = 10_000;
const FETCHED_ROWS = 100;
/** A statement with more values is a bulk one, whose text seldom comes again. */
const MAX_PREPARED_VALUES = 40;
const MAX_PREPARED = 300;

/** PostgreSQL's text cannot hold NUL. It is stored as this noncharacter and a zero, and the noncharacter itself doubled. */
const ESCAPE = "\uFDD0";

function escaped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(escaped);
  return typeof value === "string" ? value.replaceAll(ESCAPE, ESCAPE + ESCAPE).replaceAll("\0", `${ESCAPE}0`) : value;
}

const unescaped = (text: string) => text.replace(/\uFDD0([\uFDD00])/g, (_all, next) => (next === "0" ? "\0" : ESCAPE));

const { INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC, BOOL, BYTEA } = pg.types.builtins;
const asNumber = (text: string) => (Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text);

/** Whatever SQLite has no type for stays text. */
const types = {
  getTypeParser: (id: number) =>
    [INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC].includes(id)
      ? asNumber
      : id === BOOL || id === BYTEA
        ? pg.types.getTypeParser(id)
        : unescaped,
} as pg.CustomTypesConfig;

export class Session {
  readonly url: string;
  /** The URL with the TLS settings that last connected, for other users of the driver. */
  driverUrl: string;
  /** The locks that would go with the connection. While there are any, a broken one stays broken. */
  locks = 0;
  /** Whether statements keep their plans. Planning takes longer than running does for those that write a page. */
  prepares = false;
  readonly #names = new Map<string, string>();
  #client: pg.Client | undefined;

  constructor(url: string) {
    this.url = url;
    this.driverUrl = url;
  }

  /** Call it between transactions only. */
  async connect(): Promise<void> {
    if (this.#client) return;
    if (this.locks > 0) throw this.#lost();
    const errors: unknown[] = [];
    for (const attempt of connectionAttempts(this.url)) {
      try {
        this.#client = await this.#open(attempt);
        this.driverUrl = attempt;
        return;
      } catch (error) {
        errors.push(error);
        if (isUnreachable(error)) break;
      }
    }
    throw explain(this.url, mostTelling(errors));
  }

  /** As drizzle calls it. */
  async query(config: pg.QueryConfig & { rowMode?: "array" }, values: unknown[] = []): Promise<pg.QueryResult> {
    const client = this.#client;
    if (!client) throw this.#lost();
    try {
      return await client.query(
        { ...config, name: this.#nameFor(config.text, values.length), types },
        values.map(escaped),
      );
    } catch (error) {
      if (!(error instanceof pg.DatabaseError) || error.severity === "FATAL") this.#drop(client);
      throw explain(this.url, error);
    }
  }

  async all<Row>(text: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.query({ text }, values)).rows;
  }

  /** Exactly one statement, whatever the text holds. */
  single(text: string): Promise<pg.QueryResult> {
    return this.query({ text, rowMode: "array", queryMode: "extended" } as pg.QueryConfig);
  }

  async transaction<T>(begin: string, operation: () => PromiseLike<T>): Promise<T> {
    try {
      await this.all(begin);
      const result = await operation();
      await this.all("commit");
      return result;
    } catch (error) {
      await this.all("rollback").catch(() => {});
      throw error;
    }
  }

  /** Inside a transaction, one at a time. */
  async cursor(select: string): Promise<{ columns: string[]; rows: AsyncIterable<unknown[]> }> {
    await this.all("close all");
    await this.single(`declare reading no scroll cursor for ${select}`);
    const fetch = () => this.single(`fetch ${FETCHED_ROWS} from reading`);
    let batch = await fetch();
    async function* rows() {
      for (; batch.rows.length > 0; batch = await fetch()) yield* batch.rows;
    }
    return { columns: batch.fields.map(({ name }) => name), rows: rows() };
  }

  async close(): Promise<void> {
    await this.#client?.end();
  }

  async #open(connectionString: string): Promise<pg.Client> {
    const client = new pg.Client({
      connectionString,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
      fallback_application_name: "scrapai",
    });
    client.on("error", () => this.#drop(client)).on("end", () => this.#drop(client));
    try {
      await client.connect();
      // Compiling a query takes longer than any of ours runs.
      await client.query("set jit = off");
      return client;
    } catch (error) {
      client.end().catch(() => {});
      throw error;
    }
  }

  #nameFor(text: string, values: number): string {
    if (!this.prepares || values === 0 || values > MAX_PREPARED_VALUES) return "";
    if (!this.#names.has(text) && this.#names.size < MAX_PREPARED) this.#names.set(text, `s${this.#names.size}`);
    return this.#names.get(text) ?? "";
  }

  #drop(client: pg.Client): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    client.end().catch(() => {});
  }

  #lost(): ScrapaiError {
    return new ScrapaiError("database_unavailable", `${locationOf(this.url)}: the connection was lost. ${KEPT}`);
  }
}
