// Advice often ends with a step to take. For the operator's spider that is a command. For a caller's it is plain words,
// since a caller may have no terminal.
import type { CallerRights } from "./caller.ts";

/** The spider that advice is about. */
export interface Advised {
  name: string;
  caller?: CallerRights | undefined;
}

const STEPS_IN_WORDS = {
  crawl: "crawl again",
  health: "check its health",
  reextract: "update the stored items from the kept pages",
  repair: "repair the spider",
};

/** A clause, such as `run "scrapai repair news"`. `option` is spelled for the reader. */
export function nextStep(step: keyof typeof STEPS_IN_WORDS, { name, caller }: Advised, option?: string): string {
  if (caller) return option ? `${STEPS_IN_WORDS[step]} with ${option}` : STEPS_IN_WORDS[step];
  return `run "${["scrapai", step, name, option].filter(Boolean).join(" ")}"`;
}

/** The same as a sentence of its own. */
export function nextStepSentence(step: keyof typeof STEPS_IN_WORDS, spider: Advised): string {
  return `${nextStep(step, spider).replace(/^./, (first) => first.toUpperCase())}.`;
}

/** A sentence's subject, as in `"scrapai why news URL" tells more`. */
export function askingWhy({ name, caller }: Advised, url?: string): string {
  return caller ? `The explanation of ${url ?? "its address"}` : `"scrapai why ${name} ${url ?? "URL"}"`;
}
