// `.env` as python-dotenv reads it. Node's own reader cuts a value at any `#`, which would spoil a password unnoticed.
import { ConfigError } from "./errors.ts";

const ASSIGNMENT =
  /^[ \t]*(?:(?:export|set)[ \t]+)?([\w.-]+)[ \t]*(?:=[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))(.*)|(.*))$/gim;
const REFERENCE = /\$\{(\w+)(?::-([^}]*))?\}/g;
const ESCAPES: Record<string, string> = { n: "\n", '"': '"', "\\": "\\" };

/** Gives a lookup by name, in any letter case. A line that cannot be read fails only the lookup of its own name. */
export function parseEnvFile(
  text: string,
  file: string,
  env: Readonly<Record<string, string | undefined>> = {},
): (name: string) => string | undefined {
  const values = new Map<string, string | ConfigError>();
  const expand = (value: string) =>
    value.replace(REFERENCE, (_, name: string, fallback = "") => {
      const earlier = values.get(name.toUpperCase());
      return env[name] || (typeof earlier === "string" && earlier) || fallback;
    });
  for (const [, name = "", double, single, bare, after, unassigned] of text
    .replace(/\r\n?/g, "\n")
    .matchAll(ASSIGNMENT)) {
    const isBroken =
      unassigned === undefined
        ? /^["'“‘]/.test(bare ?? "") || !/^\s*(?:#.*)?$/.test(after ?? "")
        : unassigned.trim() !== "";
    // A Windows path in double quotes keeps its backslashes, unless one stands before an n.
    const value =
      single ??
      expand(
        double?.replace(/\\([n"\\])/g, (_, letter) => ESCAPES[letter] as string) ??
          (bare ?? "").replace(/(?:^|\s)#\s.*|\s#.*/, "").trim(),
      );
    // The line may hold a password, so it is not repeated.
    const fix = `Write ${name}=VALUE, with straight quotes around the whole value or none.`;
    values.set(
      name.toUpperCase(),
      isBroken ? new ConfigError({ file, key: name, problem: "its line cannot be read", fix }) : value,
    );
  }
  return (name) => {
    const value = values.get(name);
    if (value instanceof ConfigError) throw value;
    return value || undefined;
  };
}
