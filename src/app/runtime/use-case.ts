// The one shape of everything that a front end can ask for. Its schemas are the source of every front end's JSON.
import type { z } from "zod";
import { ConfigError, codeOf, ScrapaiError } from "../../core/errors.ts";
import { type Log, silent } from "../../core/log.ts";
import { refuseUnknownOptions } from "../../core/option-names.ts";
import { problemsOf } from "../../spider/problems.ts";
import type { Runtime } from "./runtime.ts";
import { hideServerPaths, withoutServerPaths } from "./server-paths.ts";

/** What a use case is told of its caller. */
export interface Context<Progress = never> {
  signal: AbortSignal;
  log: Log;
  onProgress(progress: Progress): void;
}

/** The same as the caller gives it, who may leave any part out. */
export type CallOptions<Progress = never> = { [Part in keyof Context<Progress>]?: Context<Progress>[Part] | undefined };

export interface Schemas<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  input: Input;
  /** Of the result, or of each value of a stream. */
  output: Output;
}

type Callable<Input extends z.ZodObject, Result, Progress> = (
  runtime: Runtime,
  input: z.input<Input>,
  options?: CallOptions<Progress>,
) => Result;

interface Described<Input extends z.ZodObject, Output extends z.ZodType> {
  /** Asynchronous, since `app/index.ts` loads a use case only when it is wanted. */
  schemas(): Promise<Schemas<Input, Output>>;
}

export type UseCase<Input extends z.ZodObject, Output extends z.ZodType, Progress = never> = Described<Input, Output> &
  Callable<Input, Promise<z.output<Output>>, Progress>;

/** A use case whose results may be too many to hold. */
export type Stream<Input extends z.ZodObject, Output extends z.ZodType, Progress = never> = Described<Input, Output> &
  Callable<Input, AsyncGenerator<z.output<Output>>, Progress>;

export type InputOf<Case> = Case extends Described<infer Input, z.ZodType> ? z.input<Input> : never;

/** The result, or each value of a stream. */
export type OutputOf<Case> = Case extends Described<z.ZodObject, infer Output> ? z.output<Output> : never;

type Steps<Input extends z.ZodObject, Result, Progress> = (
  runtime: Runtime,
  input: z.output<Input>,
  context: Context<Progress>,
) => Result;

/** @throws ConfigError that names each bad input as the front end's user knows it */
function checkInput<Input extends z.ZodObject>(schema: Input, input: unknown, runtime: Runtime): z.output<Input> {
  const given = Object.entries(input ?? {}).flatMap(([name, value]) => (value === undefined ? [] : name));
  refuseUnknownOptions(given, Object.keys(schema.shape));
  const result = schema.safeParse(input ?? {}, { reportInput: true });
  if (result.success) return result.data;
  const spelled = (key: string | undefined) => key?.replace(/^\w+(?:\[\d+\]$)?/, (head) => nameOf(head, runtime));
  throw new ConfigError(problemsOf(result.error).map((problem) => ({ ...problem, key: spelled(problem.key) })));
}

/** A flag that is repeated has no index to show. */
function nameOf(head: string, { optionName }: Runtime): string {
  const name = head.replace(/\[\d+\]$/, "");
  return optionName(name) === name ? head : optionName(name);
}

/** A job's log goes to its caller. */
function logFor(runtime: Runtime, log: Log): Log {
  if (!runtime.caller || log === silent) return log;
  return (level, message, about) => log(level, withoutServerPaths(message, runtime), about);
}

function contextOf<Progress>(runtime: Runtime, signal: AbortSignal, options: CallOptions<Progress>): Context<Progress> {
  return { signal, log: logFor(runtime, options.log ?? silent), onProgress: options.onProgress ?? (() => {}) };
}

/** Lower layers stop by throwing the signal's reason, or Node's AbortError. A caller gets one code for all of them. */
function asInterruption(error: unknown, signal: AbortSignal): unknown {
  const isFromAbort = signal.aborted && (error === signal.reason || codeOf(error) === "ABORT_ERR");
  return isFromAbort ? new ScrapaiError("interrupted", "the work was interrupted.", { cause: signal.reason }) : error;
}

/** To report progress, give `steps` a third parameter of the type `Context<YourProgress>`. */
export function useCase<Input extends z.ZodObject, Output extends z.ZodType, Progress = never>(
  schemas: Schemas<Input, Output>,
  steps: Steps<Input, Promise<NoInfer<z.output<Output>>>, Progress>,
): UseCase<Input, Output, Progress> {
  async function run(runtime: Runtime, input: z.input<Input>, options: CallOptions<Progress> = {}) {
    const checked = checkInput(schemas.input, input, runtime);
    const call = runtime.beginCall(options.signal, { isAwaited: true });
    try {
      return await steps(runtime, checked, contextOf(runtime, call.signal, options));
    } catch (error) {
      throw hideServerPaths(asInterruption(error, call.signal), runtime);
    } finally {
      call.end();
    }
  }
  return Object.assign(run, { schemas: async () => schemas });
}

export function stream<Input extends z.ZodObject, Output extends z.ZodType, Progress = never>(
  schemas: Schemas<Input, Output>,
  steps: Steps<Input, AsyncIterable<NoInfer<z.output<Output>>>, Progress>,
): Stream<Input, Output, Progress> {
  async function* run(runtime: Runtime, input: z.input<Input>, options: CallOptions<Progress> = {}) {
    const checked = checkInput(schemas.input, input, runtime);
    // A reader may never ask for the next value, and must not keep the runtime from closing.
    const call = runtime.beginCall(options.signal, { isAwaited: false });
    try {
      yield* steps(runtime, checked, contextOf(runtime, call.signal, options));
    } catch (error) {
      throw hideServerPaths(asInterruption(error, call.signal), runtime);
    } finally {
      call.end();
    }
  }
  return Object.assign(run, { schemas: async () => schemas });
}
