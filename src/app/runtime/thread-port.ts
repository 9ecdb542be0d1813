// How values, errors and calls cross between the main thread and a task's thread.
import { deserialize, serialize } from "node:v8";
import type { MessagePort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { ConfigError, codeOf, messageOf, PageError, ScrapaiError } from "../../core/errors.ts";

/** Calls one of a task's services. `path` leads to it, like `["prober", "visit"]`. */
export type CallService = (path: string[], args: unknown[]) => unknown;

/** A subclass comes before its parent, so that the first match is the nearest. */
const OUR_ERRORS = [ConfigError, PageError, ScrapaiError];

interface PlainError {
  /** The name of the nearest of `OUR_ERRORS`, if it is one of them. */
  ourClass: string | undefined;
  message: string;
  properties: object;
}

/** How a task, or a call of a service, ended. */
type WorkEnding = { value: unknown } | { error: PlainError };

function toPlainError(error: unknown): PlainError {
  const ourClass = OUR_ERRORS.find((errorClass) => error instanceof errorClass)?.name;
  const { name, stack } = error instanceof Error ? error : new Error(String(error));
  // Another library's error may hold anything, such as a socket, so only its code is taken.
  const data = ourClass ? { ...(error as ScrapaiError) } : { code: codeOf(error) };
  return { ourClass, message: messageOf(error), properties: { ...data, name, stack } };
}

function fromPlainError({ ourClass, message, properties }: PlainError): Error {
  const errorClass = OUR_ERRORS.find(({ name }) => name === ourClass) ?? Error;
  return Object.setPrototypeOf(Object.assign(new Error(message), properties), errorClass.prototype);
}

/** What `work` returns or throws, as bytes. A port alone would lose an error's class, and make a Buffer a Uint8Array. */
export async function packEnding(work: () => unknown): Promise<Uint8Array> {
  try {
    return serialize({ value: await work() } satisfies WorkEnding);
  } catch (error) {
    return serialize({ error: toPlainError(error) } satisfies WorkEnding);
  }
}

/** Returns or throws what the work did. */
export function unpackEnding(bytes: Uint8Array): unknown {
  const ending: WorkEnding = deserialize(bytes);
  if ("error" in ending) throw fromPlainError(ending.error);
  return ending.value;
}

interface MainThread {
  call(path: string[], args: Uint8Array): Promise<Uint8Array>;
}

const NO_TIMEOUT = -1;

function channelOver(port: MessagePort) {
  return {
    post: (message: unknown) => port.postMessage(message),
    on: (listener: (message: unknown) => void) => port.on("message", listener),
    timeout: NO_TIMEOUT,
  };
}

/** The main thread's end of the port. */
export function answerCalls(port: MessagePort, callService: CallService): void {
  const call: MainThread["call"] = (path, args) => packEnding(() => callService(path, deserialize(args)));
  createBirpc<object, MainThread>({ call }, channelOver(port));
}

/** The task's end of the port. */
export function callsOver(port: MessagePort): (...call: Parameters<CallService>) => Promise<unknown> {
  const mainThread = createBirpc<MainThread>({}, channelOver(port));
  return async (path, args) => unpackEnding(await mainThread.call(path, serialize(args)));
}

/** Stands in for a task's services: `services.prober.visit(url)` becomes `callService(["prober", "visit"], [url])`. */
export function servicesThrough(callService: CallService, path: string[] = []): unknown {
  return new Proxy(() => {}, {
    // With a `then`, it would be taken for a promise.
    get: (_, name) =>
      typeof name === "symbol" || name === "then" ? undefined : servicesThrough(callService, [...path, name]),
    apply: (_, __, args) => callService(path, args),
  });
}
