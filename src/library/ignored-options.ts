// What a function would ignore gives a process warning, which Node prints. It is no exception, since programs that pass
// more than is needed must keep working.
import { describeProblem, type Problem, suggest } from "../app/index.ts";

const INSTEAD_OF_FUNCTION =
  'A callback is a name, such as "parse_article". To run code on each item, use a plugin\'s onItem, or readItems.';
/** Settings are written in capitals, and options never are. */
const SETTING_NAME = /^[A-Z][A-Z\d_]+$/;

/** A call in a loop warns once. */
const said = new Set<string>();

export function warn(call: string, problem: Problem): void {
  const message = `${call}(): ${describeProblem(problem)}`;
  if (said.has(message)) return;
  said.add(message);
  process.emitWarning(message, "ScrapaiWarning");
}

function fixFor(key: string, known: string[]): string {
  if (key === "callback") return INSTEAD_OF_FUNCTION;
  return known.includes("settings") && SETTING_NAME.test(key) ? 'Put it in "settings".' : suggest(key, known);
}

/** Gives the known options alone, and warns of the others. The compiler sees to it that `known` lacks none. */
export function knownOptions<Options extends object>(
  call: string,
  options: Options,
  known: Record<keyof Options, true>,
): Options {
  const names = Object.keys(known);
  for (const [key, value] of Object.entries(options ?? {})) {
    if (value === undefined || names.includes(key)) continue;
    warn(call, { key, problem: "not an option, so it is ignored", fix: fixFor(key, names) });
  }
  return Object.fromEntries(names.map((name) => [name, options?.[name as keyof Options]])) as Options;
}

/** A definition is stored as JSON, which has no functions. */
export function warnOfFunctions(call: string, value: unknown, path: string, met = new Set<unknown>()): void {
  if (typeof value === "function") {
    const fix = /callback/.test(path) ? INSTEAD_OF_FUNCTION : "A spider is data, as in a spider file.";
    warn(call, { key: path, problem: "a function is never called, and is left out of the spider", fix });
  }
  if (typeof value !== "object" || value === null || met.has(value)) return;
  met.add(value);
  for (const [key, inner] of Object.entries(value))
    warnOfFunctions(call, inner, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`, met);
}
