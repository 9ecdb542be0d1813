import { ConfigError } from "../app/index.ts";

const WORD = /(?:[^\s"']+|"[^"]*"|'[^']*')+/g;

function unquoted(word: string): string {
  // JSON needs its own double quotes.
  return word.replace(/'([^']*)'|(\{.*\}|\[.*\])|"([^"]*)"/g, (_, single, json, double) => single ?? json ?? double);
}

function settingValue(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Each assignment is `KEY=VALUE`. `flag` is named in errors. */
export function parseSettings(assignments: string[], flag: string): Record<string, unknown> {
  const settings = assignments.map((assignment) => {
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(assignment) ?? [];
    if (name !== undefined) return [name.toUpperCase(), settingValue(value)];
    throw new ConfigError({
      key: flag,
      problem: `"${assignment}" is not a setting`,
      fix: 'Write each as "-s KEY=VALUE".',
    });
  });
  return Object.fromEntries(settings);
}

/** The settings in Scrapy's `-s KEY=VALUE` arguments. */
export function parseScrapyArgs(args: string): Record<string, unknown> {
  const words = (args.match(WORD) ?? []).map(unquoted).filter((word) => word !== "-s" && word !== "--set");
  return parseSettings(
    words.map((word) => word.replace(/^(?:--set=|-s)/, "")),
    "--scrapy-args",
  );
}
