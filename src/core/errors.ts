import type { Reason, ReasonCode, ReasonData } from "./outcomes.ts";

/** A failure whose message is complete: print it without a stack trace. */
export class ScrapaiError extends Error {
  override name = "ScrapaiError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export interface Problem {
  file?: string | undefined;
  key?: string | undefined;
  problem: string;
  fix?: string | undefined;
}

export function describeProblem({ file, key, problem, fix }: Problem): string {
  const sentence = /[.?!]$/.test(problem) ? problem : `${problem}.`;
  return [file, key, fix ? `${sentence} ${fix}` : sentence].filter(Boolean).join(": ");
}

/** Bad usage or a bad spider file. Trying again cannot help. */
export class ConfigError extends ScrapaiError {
  override name = "ConfigError";
  readonly problems: readonly Problem[];

  constructor(problems: Problem | readonly Problem[]) {
    const list = [problems].flat();
    super("config", list.map(describeProblem).join("\n"));
    this.problems = list;
  }
}

/** Bad usage that names a spider, or another stored thing, which is not there. */
export class NotFoundError extends ConfigError {}

export interface PageErrorOptions {
  transient?: boolean | undefined;
  data?: ReasonData | undefined;
}

/** One page could not be had or read. The crawl goes on. */
export class PageError extends ScrapaiError {
  override name = "PageError";
  readonly reason: Reason;
  /** Whether asking again may give another result. */
  readonly transient: boolean;

  constructor(code: ReasonCode, message: string, { transient = false, data }: PageErrorOptions = {}) {
    super(code, message);
    this.reason = { code, message, ...(data && { data }) };
    this.transient = transient;
  }

  static from({ code, message, data }: Reason, { transient }: Pick<PageErrorOptions, "transient"> = {}): PageError {
    return new PageError(code, message, { transient, data });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}
