// Writes visits' steps to the frontier, and acts on what each one changed: the counts, the log, and the limits.
import type { Log } from "../../core/log.ts";
import type { Effects, Frontier, RequestResult, Visited } from "../../store/frontier.ts";
import { isFault, limitReached, rowsIn } from "../../store/run-progress.ts";
import { type CrawlProgress, Tally } from "../../store/tally.ts";
import { BatchWriter } from "./batch-writer.ts";

export interface RecorderOptions {
  frontier: Frontier;
  /** The number of steps that is worth a write without waiting for more. */
  batchSize(): number;
  /** Nothing is written after it has fired. */
  signal: AbortSignal;
  log: Log;
  /** The host has gained a waiting request. */
  onQueued(host: string): void;
  onProgress: ((progress: CrawlProgress) => void) | undefined;
  onLimit(reason: NonNullable<ReturnType<typeof limitReached>>): void;
  fail(error: unknown): void;
}

function describe(url: string, { outcome, reason, item, rowItems }: RequestResult): string {
  if (rowItems?.length) return `${outcome} ${url} (${rowItems.length} ${rowItems.length === 1 ? "row" : "rows"})`;
  if (reason) return `${outcome} ${url}: ${reason.message}`;
  return item ? `${outcome} ${url} (${item.source})` : `${outcome} ${url}`;
}

function logStep({ request, step }: Visited, log: Log): void {
  if (step.next === "retry") log("debug", `${request.url}: ${step.reason.message}; will try again`);
  else if (step.next === "redirect") log("debug", `${request.url} redirects to ${step.target.url}`);
  else log(isFault(request, step.result) ? "error" : "debug", describe(request.url, step.result));
}

export class Recorder {
  readonly tally: Tally;
  /** Pages that might have given an item and gave none that counts. */
  misses = 0;
  readonly #options: RecorderOptions;
  readonly #writer: BatchWriter<Visited>;

  constructor(options: RecorderOptions) {
    this.#options = options;
    this.tally = new Tally([...options.frontier.waiting.values()].reduce((sum, count) => sum + count, 0));
    this.#writer = new BatchWriter((batch) => this.#write(batch).catch(options.fail), options.batchSize);
  }

  /** Resolves when the step has been committed, or its failure has been reported to `fail`. */
  record(visited: Visited): Promise<void> {
    return this.#writer.add(visited);
  }

  async #write(batch: Visited[]): Promise<void> {
    const { frontier, signal, onLimit } = this.#options;
    if (signal.aborted) return;
    for (const [index, effects] of (await frontier.record(batch)).entries()) {
      // A step that came after a limit was reached is not recorded.
      if (effects) this.#apply(batch[index] as Visited, effects);
    }
    const reason = limitReached(frontier.limits, frontier.progress);
    if (reason) onLimit(reason);
  }

  #apply(visited: Visited, effects: Effects): void {
    const { log, onQueued, onProgress } = this.#options;
    const { request, step } = visited;
    const result = step.next === "complete" ? step.result : undefined;
    for (const host of effects.hosts) onQueued(host);
    this.tally.add(effects, request.url, result);
    if (result && request.callback !== null && !effects.isCounted && rowsIn(effects) === 0) this.misses++;
    logStep(visited, log);
    for (const { code, message } of effects.rows?.faults ?? []) log("warning", `${request.url}: ${code}: ${message}`);
    onProgress?.(this.tally.progress);
  }
}
