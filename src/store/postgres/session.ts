// One connection to PostgreSQL, which is made again after it breaks.
import pg from "pg";
import { codeOf, ScrapaiError } from "../../core/errors.ts";
import type { DriverSettings } from "../fleet.ts";
import { KEPT } from "../refusals.ts";
import type { ServerAddress } from "../store.ts";
import { waysToConnect } from "./driver-settings.ts";
import { explain, isUnreachable, locationOf, mostTelling } from "./failures.ts";
import { escaped, types } from "./values.ts";

const CONNECT_TIMEOUT_MS = 10_000;
const FETCHED_ROWS = 100;
/** A statement with more values is a bulk one, whose text seldom comes again. */
const MAX_PREPARED_VALUES = 40;
const MAX_PREPARED = 300;
/** The SQLSTATE of a statement that follows a failed one in its transaction. */
const AFTER_FAILURE = "25P02";

/** Statements that are sent in one turn of the event loop leave in one write, which costs more than making them does. */
function gatherWrites({ connection: { stream } }: pg.Client): void {
  if (stream.writableCorked > 0) return;
  stream.cork();
  process.nextTick(() => stream.uncork());
}

export class Session {
  readonly url: string;
  /** The settings that last connected, for other users of the driver. */
  driverSettings: DriverSettings = {};
  /** The number of locks that would go with the connection. While there are any, a broken one stays broken. */
  locks = 0;
  /** Whether statements keep their plans. Planning takes longer than running does for those that write a page. */
  prepares = false;
  readonly #address: ServerAddress;
  /** The names of the statements that keep their plans, by their text. */
  readonly #names = new Map<string, string>();
  #client: pg.Client | undefined;
  /** The connection has lain idle since an earlier operation, so the server may have gone away unnoticed. */
  #mayBeStale = false;
  #isClosed = false;
  #lastFailure: unknown;

  constructor(address: ServerAddress) {
    this.url = address.url;
    this.#address = address;
  }

  /** Call it before each operation, and never inside a transaction. */
  async connect(): Promise<void> {
    if (this.#isClosed) throw new ScrapaiError("closed", `${locationOf(this.url)}: the connection has been closed.`);
    this.#mayBeStale = this.#client !== undefined;
    if (this.#client) return;
    if (this.locks > 0) throw this.#lost();
    const errors: unknown[] = [];
    for (const makeSettings of waysToConnect(this.#address)) {
      try {
        const settings = makeSettings();
        this.#client = await this.#open(settings);
        this.driverSettings = settings;
        return;
      } catch (error) {
        errors.push(error);
        if (isUnreachable(error)) break;
      }
    }
    throw explain(this.url, mostTelling(errors));
  }

  /** It has the signature that drizzle calls. */
  async query(config: pg.QueryConfig & { rowMode?: "array" }, values: unknown[] = []): Promise<pg.QueryResult> {
    const client = this.#client;
    if (!client) throw this.#lost();
    // An operation's first statement only reads, begins a transaction or is harmless to repeat.
    const mayRepeat = this.#mayBeStale && this.locks === 0;
    this.#mayBeStale = false;
    try {
      const name = this.#nameFor(config.text, values.length);
      gatherWrites(client);
      return await client.query({ ...config, name, types }, values.map(escaped));
    } catch (error) {
      const isBroken = !(error instanceof pg.DatabaseError) || error.severity === "FATAL";
      if (isBroken) this.#drop(client);
      if (!isBroken || !mayRepeat) throw this.#failureOf(error);
      await this.connect();
      return this.query(config, values);
    }
  }

  async all<Row>(text: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.query({ text }, values)).rows;
  }

  /** Runs exactly one statement: the server refuses a text that holds more. */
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

  /** Call it inside a transaction. Opening a cursor closes the one before it. */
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
    this.#isClosed = true;
    await this.#client?.end();
  }

  async #open(settings: DriverSettings): Promise<pg.Client> {
    const client = new pg.Client({
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
      ...settings,
      // A statement is sent without waiting for the answers to those before it.
      pipeline: true,
    });
    // The driver cannot be told that there are no options. It would send those in the process's PGOPTIONS.
    Object.assign(Reflect.get(client, "connectionParameters"), { options: settings.options });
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

  /** "" is the name of a statement that keeps no plan. */
  #nameFor(text: string, values: number): string {
    if (!this.prepares || values === 0 || values > MAX_PREPARED_VALUES) return "";
    if (!this.#names.has(text) && this.#names.size < MAX_PREPARED) this.#names.set(text, `s${this.#names.size}`);
    return this.#names.get(text) ?? "";
  }

  /** Of statements that were sent together, any may be heard of first, so all give the error of the one that failed. */
  #failureOf(error: unknown): unknown {
    if (codeOf(error) !== AFTER_FAILURE) this.#lastFailure = explain(this.url, error);
    return this.#lastFailure ?? error;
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
