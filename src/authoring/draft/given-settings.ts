// The settings that the user gave for the sample, which go into the new spider too.
import { valueAt } from "../../core/difference.ts";
import type { Settings } from "../../spider/settings.ts";
import type { SpiderDraft } from "./draft.ts";

function isListOfWords(text: string, list: unknown): boolean {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  return Array.isArray(list) && list.length === words.length && list.every((word, at) => String(word) === words[at]);
}

/** A command line gives text, and a file should have the flag, the number or the list that the text was read as. */
function asTyped(given: unknown, read: unknown): unknown {
  if (typeof given !== "string") return given;
  const isSameValue = typeof read === "boolean" || read === Number(given) || isListOfWords(given, read);
  return isSameValue ? read : given;
}

/** They replace what was learned. `read` are the same settings after their check. */
export function draftGivenSettings(draft: SpiderDraft, given: Record<string, unknown>, read: Settings): void {
  for (const [name, value] of Object.entries(given)) draft.setting(name, asTyped(value, valueAt(read, [name])));
}
