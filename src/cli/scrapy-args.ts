import { ConfigError } from "../core/errors.ts";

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

/** The settings in Scrapy's `-s KEY=VALUE` arguments. */
export function parseScrapyArgs(args: string): Record<string, unknown> {
  const words = (args.match(WORD) ?? []).map(unquoted);
  const settings = new Map<string, unknown>();
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const assignment = word === "-s" || word === "--set" ? words.shift() : /^(?:-s|--set=)(.+)/s.exec(word)?.[1];
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(assignment ?? "") ?? [];
    if (name === undefined) {
      throw new ConfigError({
        key: "--scrapy-args",
        problem: `"${assignment ?? word}" is not a setting`,
        fix: 'Write each as "-s KEY=VALUE".',
      });
    }
    settings.set(name.toUpperCase(), settingValue(value));
  }
  return Object.fromEntries(settings);
}
