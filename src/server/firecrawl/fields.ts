// Reads the fields of a Firecrawl request. Its clients send defaults that their users never chose, and keys that are newer
// than this file. So an empty value counts as absent, a field is refused only for its value, and an unknown key is named in a warning.
import { z } from "zod";
import { ConfigError, type Problem } from "../../app/index.ts";

export type Version = "v1" | "v2";
export const VERSIONS: readonly Version[] = ["v1", "v2"];
export type Fields = Record<string, unknown>;

export const NEEDS_MODEL = "needs a language model, which this server does not use";
export const NEEDS_CLOUD = "needs Firecrawl's cloud";

const MAX_NAMED_KEYS = 20;
const MAX_KEY_CHARS = 60;

const isEmpty = (value: unknown) =>
  value === null ||
  value === undefined ||
  value === "" ||
  (typeof value === "object" && Object.keys(value).length === 0);

export const withoutEmpty = (fields: object): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));

/** A field that may have any value, and changes nothing. */
export const ignored = z.unknown().optional();

/** A field that is refused when it asks for something. By default, any value but `false` does. */
export function refused(problem: string, fix: string, asks: (value: unknown) => boolean = Boolean) {
  const check = (value: unknown) => value === undefined || !asks(value);
  return z.unknown().refine(check, { message: problem, params: { fix } }).optional();
}

/** As Firecrawl does, it gives a URL without a scheme `http://`. */
export function withScheme(url: string): string {
  const trimmed = url.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(trimmed);
  return hasScheme ? trimmed : `http://${trimmed.replace(/^\/\//, "")}`;
}

export const urlField = z.string({ error: "must be given, as text" }).transform(withScheme);

/** What any request may carry. */
export const COMMON_FIELDS = {
  origin: ignored,
  integration: ignored,
  auditMetadata: ignored,
  zeroDataRetention: refused(NEEDS_CLOUD, "Leave it out."),
  threatProtection: refused(NEEDS_CLOUD, "Leave it out.", (value) => (value as Fields).mode !== "off"),
  ignoreRobotsTxt: refused("is not offered, since this server obeys robots.txt", "Leave it out."),
  robotsUserAgent: refused("is not offered, since robots.txt is read under this server's own name", "Leave it out."),
  prompt: refused(NEEDS_MODEL, "Set the options themselves."),
};

function problemOf(issue: z.core.$ZodIssue, prefix: string): Problem {
  const path = issue.path.map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`));
  const fix = issue.code === "custom" ? issue.params?.fix : undefined;
  return { key: prefix + path.join("").slice(1), problem: issue.message, fix };
}

/**
 * Gives the checked values of the shape's keys, and the other fields as `rest`. `prefix`, such as `scrapeOptions.`, says
 * where the fields lie in the body.
 * @throws ConfigError that names each bad field
 */
export function readFields<Shape extends z.ZodRawShape>(shape: Shape, given: Fields, prefix = "") {
  const fields = withoutEmpty(given);
  const result = z.object(shape).safeParse(fields);
  if (!result.success) throw new ConfigError(result.error.issues.map((issue) => problemOf(issue, prefix)));
  const rest = Object.fromEntries(Object.entries(fields).filter(([key]) => !Object.hasOwn(shape, key)));
  return { values: result.data, rest };
}

export function unknownKeyWarnings(rest: Fields, prefix = ""): string[] {
  const keys = Object.keys(rest);
  const named = keys.slice(0, MAX_NAMED_KEYS).map((key) => prefix + key.slice(0, MAX_KEY_CHARS));
  const more = keys.length > named.length ? ` and ${keys.length - named.length} more` : "";
  return keys.length === 0 ? [] : [`Unknown keys were ignored: ${named.join(", ")}${more}.`];
}

export const locationWarnings = (location: unknown) =>
  location === undefined ? [] : ["location was ignored: pages are fetched from where this server runs."];

/** For spreading into a reply. */
export const asWarning = (sentences: readonly string[]) =>
  sentences.length > 0 ? { warning: sentences.join(" ") } : {};
