// How large a caller's spider may be. It is compiled on the server's main thread, where nothing can cut the work short.
import { ConfigError } from "../core/errors.ts";
import type { RegexNode } from "./python-regex.ts";

export const MAX_CALLERS_SPIDER_BYTES = 128 * 1024;
export const MAX_CALLERS_START_URLS = 100_000;
/** Of all a spider's patterns together. `a{1000}` takes as much time and memory to compile as a thousand letters. */
export const MAX_CALLERS_PATTERN_SIZE = 10_000;

/** RE2 refuses a higher count, and the other engine does not write repeats out. */
const MAX_WRITTEN_OUT = 1000;

export function spiderTooLarge(file: string | undefined): ConfigError {
  const problem = `a caller's spider may have ${MAX_CALLERS_SPIDER_BYTES / 1024} KiB`;
  const fix = "Shorten it. In a definition that is sent as JSON, start_urls do not count.";
  return new ConfigError({ file, problem, fix });
}

/** `settings` are those given beside the definition. @throws ConfigError */
export function checkCallersSize(definition: Record<string, unknown>, settings: unknown, file?: string): void {
  const { start_urls, ...rest } = definition;
  if (Buffer.byteLength(JSON.stringify([rest, settings])) > MAX_CALLERS_SPIDER_BYTES) throw spiderTooLarge(file);
  if (!Array.isArray(start_urls) || start_urls.length <= MAX_CALLERS_START_URLS) return;
  const problem = `a caller's spider may have ${MAX_CALLERS_START_URLS}`;
  throw new ConfigError({ file, key: "start_urls", problem, fix: "Split them over several crawls." });
}

function sizeOf(node: RegexNode): number {
  if (node.type === "choice") return node.options.flat().reduce((sum, part) => sum + sizeOf(part), node.options.length);
  if (node.type !== "repeat") return "body" in node ? sizeOf(node.body) : 1;
  const count = Number.isFinite(node.max) ? node.max : node.min;
  return sizeOf(node.body) * Math.min(Math.max(count, 1), MAX_WRITTEN_OUT);
}

/** A zod schema takes no argument beside the value that it parses, so this is set for the length of one parse. */
let patternRoom = Number.POSITIVE_INFINITY;

/** `compile` must be synchronous. @throws ConfigError as soon as the patterns that it compiles pass the limit */
export function withinPatternLimit<T>(compile: () => T): T {
  const before = patternRoom;
  patternRoom = Math.min(before, MAX_CALLERS_PATTERN_SIZE);
  try {
    return compile();
  } finally {
    patternRoom = before;
  }
}

/** Call it before compiling a pattern. */
export function takePatternRoom(tree: RegexNode): void {
  if (patternRoom === Number.POSITIVE_INFINITY) return;
  patternRoom -= sizeOf(tree);
  if (patternRoom >= 0) return;
  throw new ConfigError({
    problem: `a caller's patterns may have ${MAX_CALLERS_PATTERN_SIZE} characters in all, with each {n} written out`,
    fix: "Use fewer patterns, and + in place of a high count.",
  });
}
