// Calls a plugin's code so that whatever goes wrong in it is one page's failure, under the plugin's name.
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { unlessAborted } from "./abort.ts";
import type { Json } from "./article.ts";
import { PageError } from "./errors.ts";
import { loadingBetweenTries } from "./lazy.ts";
import type { LoadedPlugin } from "./plugins.ts";
import { TIMED_OUT, withinTime } from "./time-limit.ts";
import { startOf } from "./well-formed.ts";

/** Code that runs without a break holds up its whole thread, so it gets no longer than this, whatever the plugin's limit. */
const MAX_BUSY_MS = 10_000;
/** A hook's time is counted in ticks, so that a thread which something else has held up costs it only one. */
const TICKS = 10;
const MAX_MESSAGE_CHARS = 300;

/** One function of a plugin. */
export interface PluginPart {
  plugin: LoadedPlugin;
  /** As messages name it: `onItem`, or `extractor "notice"`. */
  label: string;
}

/** What a plugin gave cannot be used. The message goes on from the part's name: "gave a number, not an object". */
export class UnusableResult extends Error {}

export function isPluginFailure(error: unknown): error is PageError {
  return error instanceof PageError && error.code === "plugin_error";
}

function failure({ plugin, label }: PluginPart, what: string, place = ""): PageError {
  return new PageError("plugin_error", `plugin "${plugin.name}": ${label} ${startOf(what, MAX_MESSAGE_CHARS)}${place}`);
}

/** Such as ` (ports.mjs:12)`: the last line of the plugin's own file that ran. A reason is stored, so it names no folder. */
function placeOf({ stack = "" }: Error, { url }: LoadedPlugin): string {
  if (url === undefined) return "";
  // A stack names an ES module by its URL, and a CommonJS one by its path.
  const path = fileURLToPath(url);
  const after = stack.split(`${url}:`)[1] ?? stack.split(`${path}:`)[1];
  return after === undefined ? "" : ` (${basename(path)}:${Number.parseInt(after, 10)})`;
}

function failureFrom(part: PluginPart, thrown: unknown): PageError {
  if (thrown instanceof UnusableResult) return failure(part, thrown.message);
  const described = thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : inspect(thrown, { depth: 1 });
  const place = thrown instanceof Error ? placeOf(thrown, part.plugin) : "";
  return failure(part, `threw ${described.replace(/\s+/g, " ")}`, place);
}

/** `work` calls the plugin and checks what it gives. @throws PageError */
export function callPlugin<T>(part: PluginPart, work: () => T): T {
  const limitMs = Math.min(part.plugin.timeoutMs, MAX_BUSY_MS);
  let result: T | typeof TIMED_OUT;
  try {
    result = loadingBetweenTries(() => withinTime(limitMs, work));
  } catch (error) {
    throw failureFrom(part, error);
  }
  if (result === TIMED_OUT) throw failure(part, `was still running after ${limitMs / 1000} s`);
  return result;
}

/** The same for a hook, which may wait. `work`'s signal fires when nobody waits for it any more. @throws PageError, or the signal's reason */
export async function callHook<T>(
  part: PluginPart,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const { timeoutMs } = part.plugin;
  const over = new AbortController();
  const cancel = () => over.abort(signal?.reason);
  let ticks = 0;
  const clock = setInterval(() => {
    if (++ticks === TICKS)
      over.abort(failure(part, `gave no answer within ${timeoutMs / 1000} s (SCRAPAI_PLUGIN_TIMEOUT)`));
  }, timeoutMs / TICKS);
  signal?.addEventListener("abort", cancel);
  try {
    const answering = callPlugin(part, () => work(over.signal)).then(
      (value) => ({ value }),
      (error) => Promise.reject(failureFrom(part, error)),
    );
    const answer = await unlessAborted(answering, over.signal);
    if (!answer) throw over.signal.reason;
    return answer.value;
  } finally {
    clearInterval(clock);
    signal?.removeEventListener("abort", cancel);
  }
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** "a number", "a list", "an object of class Map". */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (Array.isArray(value)) return "a list";
  if (typeof value === "string") return "text";
  if (typeof value !== "object") return `a ${typeof value}`;
  return isPlainObject(value) ? "an object" : `an object of class ${value.constructor?.name}`;
}

/** For extractors and processors, which run where nothing can be awaited. */
export function refusePromise(value: unknown): void {
  if (!(value instanceof Promise)) return;
  // Nobody awaits it, and an unhandled rejection would end the process.
  value.catch(() => {});
  throw new UnusableResult("gave a promise, but it must not be async. Do what has to wait in onItem");
}

const JSON_TYPES = ["string", "number", "boolean", "undefined"];

/** A copy as it would be stored: a Date becomes its ISO text, and NaN null. What JSON would mangle is refused. */
export function asJson(value: unknown): Json {
  const json = JSON.stringify(value, (key, inner) => {
    if (inner === null || JSON_TYPES.includes(typeof inner) || Array.isArray(inner) || isPlainObject(inner))
      return inner;
    throw new UnusableResult(`gave ${kindOf(inner)}${key ? ` as "${key}"` : ""}, which cannot be stored`);
  });
  return json === undefined ? null : JSON.parse(json);
}
