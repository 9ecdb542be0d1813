// What outlives a call: where things are, the database, and whatever the use cases share, such as threads.
import { isAbsolute, join, resolve } from "node:path";
import type { CallerRights } from "../../core/caller.ts";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import { asProperty, type OptionName } from "../../core/option-names.ts";
import type { PluginSource, Plugins } from "../../core/plugins.ts";
import type { Purpose } from "../../store/sql/connection.ts";
import type { DatabaseAddress, Store } from "../../store/store.ts";
import { checkCallerRights } from "./caller-rights.ts";
import { parseDatabaseUrl } from "./database-address.ts";
import { loadPlugins } from "./plugins.ts";
import { ENV_FILE, type Environment, type Variables, variablesOf } from "./variables.ts";

export interface RuntimeOptions {
  /** The folder that holds `spiders/`, `.env` and by default `data/`, as an absolute path. Relative paths count from it. */
  root: string;
  /** Variables such as `DATABASE_URL`. They win over those in `.env`. */
  env?: Environment | undefined;
  /** Beside those that `SCRAPAI_PLUGINS` names. */
  plugins?: readonly PluginSource[] | undefined;
  /** Default: `DATA_DIR`, or `data`. */
  dataDir?: string | undefined;
  /** `sqlite:///PATH` or `postgresql://…`. Default: `DATABASE_URL`, or `scrapai.db` in the data folder. */
  databaseUrl?: string | undefined;
  /** The front end vouches that `root` is the current folder, so paths are used and reported as the user wrote them. */
  rootIsCurrentFolder?: boolean | undefined;
  /** The process does one thing at a time, so parsing may hold its event loop, which saves starting a thread. */
  mayBlock?: boolean | undefined;
  /** A `.env` that cannot be read counts as absent, for work that a program may ask for in a folder that is not ours. */
  mayLackEnvFile?: boolean | undefined;
  /** How errors and advice spell an input. Default: as its property. */
  optionName?: OptionName | undefined;
  /** Every input comes from a caller, who is not the machine's operator and has only these rights. */
  caller?: CallerRights | undefined;
}

/** Something that a runtime makes at most once, when it is first wanted, and closes with itself. It must not keep `runtime.caller`. */
export interface Resource<T> {
  open(runtime: Runtime): T;
  close?(opened: T): unknown;
}

/** One call of a use case, from its start to its end. */
export interface Call {
  /** Fires when the caller's signal does, or when the runtime closes. */
  signal: AbortSignal;
  end(): void;
}

export class Runtime {
  readonly root: string;
  /** Only what the front end handed over, for other programs. Our own settings come from `variable`. */
  readonly env: Environment;
  readonly variable: Variables;
  readonly plugins: Plugins;
  readonly mayBlock: boolean;
  readonly optionName: OptionName;
  /** Undefined when the operator gives the inputs. */
  readonly caller: CallerRights | undefined;
  readonly #options: RuntimeOptions;
  readonly #resources = new Map<Resource<unknown>, unknown>();
  /** Each call under way, with what `close` waits for. */
  readonly #calls = new Map<AbortController, Promise<void> | undefined>();
  #sharedStore: Promise<Store> | undefined;
  #closing: Promise<void> | undefined;
  /** Set in a view that `withCaller` has made. The owner has the connection, the resources and the calls. */
  #owner: Runtime | undefined;

  /** Use `openRuntime`, which loads the plugins. */
  constructor(options: RuntimeOptions, variable: Variables, plugins: Plugins) {
    this.#options = options;
    this.root = options.root;
    this.env = options.env ?? {};
    this.variable = variable;
    this.plugins = plugins;
    this.mayBlock = options.mayBlock ?? false;
    this.optionName = options.optionName ?? asProperty;
    this.caller = options.caller && checkCallerRights(options.caller);
  }

  /** The same runtime with other rights, for work that was asked for through another process. */
  withCaller(caller: CallerRights | undefined): Runtime {
    const view = new Runtime({ ...this.#options, caller }, this.variable, this.plugins);
    view.#owner = this.#owner ?? this;
    return view;
  }

  /** A path that the user gave, in the form to open it by and to report it in. */
  path(given: string): string {
    return pathIn(this.#options, given);
  }

  get dataFolder(): string {
    return this.path(this.#options.dataDir ?? this.variable("DATA_DIR") ?? "data");
  }

  /** @throws ConfigError */
  get databaseAddress(): DatabaseAddress {
    const url = this.#options.databaseUrl ?? this.variable("DATABASE_URL");
    if (url !== undefined) return parseDatabaseUrl(url, this, "DATABASE_URL");
    return { path: resolve(this.root, this.dataFolder, "scrapai.db") };
  }

  /** The connection that all calls share. It is opened on first use, so that a call which stores nothing makes no file. */
  store(): Promise<Store> {
    if (this.#owner) return this.#owner.store();
    this.#sharedStore ??= this.connect().catch((error) => {
      // The database may be back for the next call.
      this.#sharedStore = undefined;
      throw error;
    });
    return this.#sharedStore;
  }

  /**
   * A connection for the caller alone, who closes it. Work that takes a lock needs one, since PostgreSQL would grant
   * the lock a second time on the shared connection.
   */
  async connect(purpose?: Purpose): Promise<Store> {
    const address = this.databaseAddress;
    const { openStore } = await import("../../store/open-store.ts");
    return openStore(address, purpose, { isServing: (this.#owner ?? this).caller !== undefined });
  }

  use<T>(resource: Resource<T>): T {
    if (this.#owner) return this.#owner.use(resource);
    if (!this.#resources.has(resource)) this.#resources.set(resource, resource.open(this));
    return this.#resources.get(resource) as T;
  }

  /** `close` aborts the call. It also waits for its end, unless `isAwaited` is false. */
  beginCall(given: AbortSignal | undefined, { isAwaited }: { isAwaited: boolean }): Call {
    if (this.#owner) return this.#owner.beginCall(given, { isAwaited });
    if (this.#closing) throw new ScrapaiError("closed", "scrapai has been closed. Open it again.");
    const controller = new AbortController();
    const abort = () => controller.abort(given?.reason);
    if (given?.aborted) abort();
    given?.addEventListener("abort", abort);
    let onEnd = () => {};
    const ended = new Promise<void>((resolve) => {
      onEnd = resolve;
    });
    this.#calls.set(controller, isAwaited ? ended : undefined);
    const end = () => {
      given?.removeEventListener("abort", abort);
      this.#calls.delete(controller);
      onEnd();
    };
    return { signal: controller.signal, end };
  }

  /** Stops the calls that are under way as their signals would, and then lets go of everything. */
  close(): Promise<void> {
    if (this.#owner) return this.#owner.close();
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    for (const controller of this.#calls.keys()) controller.abort();
    await Promise.all(this.#calls.values());
    for (const [resource, opened] of [...this.#resources].reverse()) await resource.close?.(opened);
    const store = await this.#sharedStore?.catch(() => undefined);
    await store?.close();
  }
}

function pathIn({ root, rootIsCurrentFolder }: RuntimeOptions, given: string): string {
  return rootIsCurrentFolder || isAbsolute(given) ? given : join(root, given);
}

/** Touches no file but `.env` and the plugins. @throws ConfigError if a plugin cannot be loaded */
export async function openRuntime(options: RuntimeOptions): Promise<Runtime> {
  if (!isAbsolute(options.root))
    throw new ConfigError({ key: "root", problem: `"${options.root}" is relative`, fix: "Give an absolute path." });
  const variable = variablesOf(options.env ?? {}, pathIn(options, ENV_FILE), options.mayLackEnvFile);
  return new Runtime(options, variable, await loadPlugins(options, variable));
}
