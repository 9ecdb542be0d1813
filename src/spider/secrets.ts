// The parts of an operator's spider that a caller may neither read nor take over.
import { HIDDEN, mayCallerSet } from "./caller-settings.ts";
import { isRecord } from "./values.ts";

type Definition = Record<string, unknown>;

/** Any other header may be a credential, whatever its name. */
const PLAIN_HEADER = /^(?:accept(?:-\w+)?|cache-control|x-requested-with)$/i;

function mapValues(record: Definition, change: (key: string, value: unknown) => unknown): Definition {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(key, value)]));
}

function shownSetting(written: string, value: unknown): unknown {
  const name = written.trim().toUpperCase();
  if (value === null || typeof value === "boolean" || typeof value === "number") return value;
  if (name !== "DEFAULT_REQUEST_HEADERS") return mayCallerSet(name) ? value : HIDDEN;
  return isRecord(value) ? mapValues(value, (header, text) => (PLAIN_HEADER.test(header) ? text : HIDDEN)) : HIDDEN;
}

/** Hides the values of its headers, and the text of each setting that is closed to callers, such as a path or a login's name. */
export function withSecretsHidden(definition: Definition): Definition {
  const { settings } = definition;
  return isRecord(settings) ? { ...definition, settings: mapValues(settings, shownSetting) } : definition;
}
