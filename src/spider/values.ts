// The kinds of value in a spider file, each accepted as people type it.
import { z } from "zod";
import { EXTRACTOR_NAMES, type ExtractorName } from "../core/extractor-names.ts";
import { MAX_URL_CHARS } from "../core/limits.ts";
import { suggest } from "../core/nearest.ts";
import { unknownDirective } from "../core/strftime.ts";
import { hostOf, webUrl } from "../core/urls.ts";
import { SelectorError } from "../html/match.ts";
import { compileSelector, looksLikeXPath } from "../html/selector.ts";
import { XPathSelector } from "../html/xpath.ts";
import { findInPlugins, fixForUnknown } from "./known-plugins.ts";
import { Pattern } from "./pattern.ts";
import { RegexSyntaxError } from "./python-regex.ts";

/** Adds a problem with its fix to a parse. A transform may return the result in place of its value. */
export function report(context: z.RefinementCtx, problem: string, fix?: string, path: PropertyKey[] = []): never {
  context.addIssue({ code: "custom", message: problem, params: { fix }, path });
  return z.NEVER;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object whose keys are fixed. A key set to null counts as absent, as an empty YAML value is. */
export function keys<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  return z.preprocess((value, context) => {
    if (!isRecord(value)) return value;
    const given = Object.entries(value).filter(([key, inner]) => {
      if (inner === null || inner === undefined) return false;
      if (known.includes(key)) return true;
      // This kind of issue lets zod go on to check the other keys.
      const params = { fix: suggest(key, known) };
      context.addIssue({
        code: "unrecognized_keys",
        keys: [key],
        path: [key],
        message: "unknown key",
        params,
        continue: true,
      });
      return false;
    });
    return Object.fromEntries(given);
  }, z.strictObject(shape));
}

/** Tells whoever wrote a selector in the place of an object which key it belongs under. */
export function notBare<Schema extends z.ZodType>(key: string, schema: Schema) {
  return z.preprocess((value, context) => {
    if (typeof value !== "string") return value;
    return report(context, "must be an object", `Write it like { ${key}: ${JSON.stringify(value)} }.`);
  }, schema);
}

export function isSwitchedOff(value: unknown): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length === 0 : !asFlag(value);
}

const FLAG_WORDS = new Map([
  ...["true", "yes", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "off", "0"].map((word) => [word, false] as const),
]);

function asFlag(value: unknown): unknown {
  return typeof value === "string" || typeof value === "number"
    ? (FLAG_WORDS.get(String(value).trim().toLowerCase()) ?? value)
    : value;
}

export const flag = z.preprocess(asFlag, z.boolean());

export function numeric(schema: z.ZodNumber) {
  const isNumeral = (value: unknown) => typeof value === "string" && /^\s*[+-]?(?:\d+\.?\d*|\.\d+)\s*$/.test(value);
  return z.preprocess((value) => (isNumeral(value) ? Number(value) : value), schema);
}

/** A list, where one entry may be written bare. */
export function listOf<Entry extends z.ZodType>(entry: Entry) {
  return z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(entry));
}

/** A list of words or numbers, which may also be written as `a, b`. */
export function wordsOf<Entry extends z.ZodType>(entry: Entry) {
  const split = (value: unknown) =>
    typeof value === "string" || typeof value === "number"
      ? String(value)
          .split(/[\s,;]+/)
          .filter(Boolean)
      : value;
  return z.preprocess(split, z.array(entry));
}

export function oneOf<const Choices extends readonly [string, ...string[]]>(choices: Choices, what: string) {
  return z.preprocess((value, context) => {
    if (typeof value !== "string") return value;
    const word = value.trim().toLowerCase();
    return choices.includes(word) ? word : report(context, `"${value}" is not ${what}`, suggest(value, choices));
  }, z.enum(choices));
}

/** A built-in extractor's name, or one that a plugin has. */
export const extractorName = z.string().transform((written, context): ExtractorName => {
  const word = written.trim().toLowerCase();
  const name = EXTRACTOR_NAMES.find((builtIn) => builtIn === word) ?? findInPlugins("extractors", word)?.name;
  return (
    name ?? report(context, `"${written}" is not an extractor`, fixForUnknown("extractors", written, EXTRACTOR_NAMES))
  );
});

export const text = z.string().regex(/\S/, "must not be blank");

function compiled<T>(what: (source: string) => string, compile: (source: string) => T) {
  return text.transform((source, context) => {
    try {
      return compile(source);
    } catch (error) {
      const problem = `"${source.slice(0, 200)}" is not ${what(source)}`;
      if (error instanceof SelectorError) {
        return report(context, `${problem}: ${error.message}`, error.fix ?? "Check its brackets and quotes.");
      }
      if (!(error instanceof RegexSyntaxError)) throw error;
      const isGlob = /(?:^|\*)\*/.test(source);
      const fix = isGlob ? 'Write ".*" for any text.' : "Put a backslash before a character that stands for itself.";
      return report(context, `${problem}: ${error.message}`, fix);
    }
  });
}

const AN_XPATH = "an XPath expression";
const kindOfSelector = (source: string) => (looksLikeXPath(source) ? AN_XPATH : "a CSS selector");

export const pattern = compiled(
  () => "a Python regex",
  (source) => new Pattern(source),
);
/** CSS or XPath. */
export const anySelector = compiled(kindOfSelector, compileSelector);
/** For the keys that take XPath alone, where it needs no prefix. */
export const xpathSelector = compiled(
  () => AN_XPATH,
  (source) => new XPathSelector(source),
);
export const elementSelector = compiled(
  (source) => `${kindOfSelector(source)} for elements`,
  (source) => {
    const selector = compileSelector(source);
    if (selector.givesElements) return selector;
    const fix = selector instanceof XPathSelector ? "End it at the element." : 'Remove the "::" part.';
    throw new SelectorError("it selects text", fix);
  },
);

export const httpUrl = z.string().transform((written, context) => {
  const value = written.trim();
  if (value.length > MAX_URL_CHARS)
    return report(context, `the URL is over ${MAX_URL_CHARS} characters long`, "Shorten it.");
  const url = webUrl(value);
  if (!url) {
    const guess = !value.includes("://") && webUrl(`https://${value}`);
    return report(
      context,
      `"${value}" is not an http(s) URL`,
      guess ? `Write "https://${value}".` : 'Start it with "https://".',
    );
  }
  if (url.href !== new URL(value).href) {
    return report(
      context,
      "the URL holds a user name or password",
      "Send them as an Authorization header in DEFAULT_REQUEST_HEADERS.",
    );
  }
  return url.href;
});

const BARE_IPV6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i;
/** An IPv6 address in brackets, or a name with no scheme, port, path, wildcard or second host. */
const BARE_HOST = /^\[.*\]$|^[^\s*./:?#@,;][^\s*/:?#@,;]*$/;

/** The URL whose host the writer most likely meant. */
function asUrl(host: string): URL | undefined {
  if (host.includes("://")) return webUrl(host);
  return webUrl(BARE_IPV6.test(host) ? `http://[${host}]` : `http://${host.replace(/^\*?\./, "")}`);
}

export const hostName = z.string().transform((written, context) => {
  const value = written.trim();
  const url = asUrl(value);
  if (url && (BARE_IPV6.test(value) || BARE_HOST.test(value))) return hostOf(url);
  const fix = url && !/[,;]/.test(url.hostname) ? `Write "${hostOf(url)}".` : 'Write one host, like "example.com".';
  return report(context, `"${value}" is not a bare host name`, `${fix} Its subdomains and ports are included.`);
});

export const dateFormat = text.superRefine((format, context) => {
  const unknown = unknownDirective(format);
  if (unknown)
    report(context, `"${unknown}" is not one of Python's date directives`, 'Write the format like "%d %B %Y".');
});

const formValue = z.union([z.string(), z.number(), z.boolean()]);

/** A form's fields in order. A list repeats its name. */
export const formData = z
  .record(z.string(), z.union([formValue, z.array(formValue)]))
  .transform((fields) =>
    Object.entries(fields).flatMap(([name, value]) =>
      [value].flat().map((one): [string, string] => [name, String(one)]),
    ),
  );
