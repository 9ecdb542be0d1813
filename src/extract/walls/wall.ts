// Tells a page that stands in the place of an article from an article that merely has a banner, or is about walls.
// A wall brings up its own few matters to the visitor, and says little else.
import type { Reason } from "../../core/outcomes.ts";
import type { Page } from "../../html/page.ts";
import { textPieces } from "../../html/tree.ts";
import type { Settings } from "../../spider/settings.ts";
import type { Forest } from "../learned/forest.ts";
import { loadModel } from "../learned/model.ts";
import { NEEDS_SCRIPTS } from "./cues.ts";
import { suspicionsOf } from "./features.ts";
import { charsOf, fold, readingOf, type WallReading } from "./reading.ts";

const MIN_PROBABILITY = 0.22;
const MAX_SHELL_CHARS = 150;
const MAX_SHELL_LINES = 8;
/** A notice that asks for scripts is shorter than this. More text that names JavaScript is about it. */
const MAX_NOTICE_CHARS = 500;

function isAppShell(page: Page, { lines, prose }: WallReading): boolean {
  if (prose > MAX_NOTICE_CHARS) return false;
  const shown = lines.filter(({ text }) => !NEEDS_SCRIPTS.test(text));
  if (charsOf(shown) > MAX_SHELL_CHARS || shown.length > MAX_SHELL_LINES) return false;
  const hasPlaceholders = shown.some(({ text }) => /\{\{.+\}\}/.test(text));
  const asksForScripts = page
    .named("noscript")
    .some((element) => NEEDS_SCRIPTS.test(fold(textPieces(element).join(" "))));
  const hasMount = page.elements.some(
    ({ name, attribs }) => name.includes("-") || /root|app|mount|^_+n[eu]xt$|gatsby/i.test(attribs.id ?? ""),
  );
  const runsScripts = page.named("script").some(({ attribs }) => !attribs.type?.includes("json"));
  return asksForScripts || (runsScripts && (hasMount || hasPlaceholders || shown.length === 0));
}

function readWall(page: Page, forest: Forest): Reason | undefined {
  const reading = readingOf(page);
  if (!reading) return undefined;
  const [likeliest] = suspicionsOf(reading)
    .map((suspicion) => ({ ...suspicion, probability: forest.predict(new Float32Array(suspicion.features)) }))
    .sort((a, b) => b.probability - a.probability);
  if (likeliest && likeliest.probability >= MIN_PROBABILITY) {
    return {
      code: likeliest.code,
      message: `the page is ${likeliest.name}: "${likeliest.quote.replace(/(?<=^.{80}).+/s, "…")}"`,
    };
  }
  if (!isAppShell(page, reading)) return undefined;
  return {
    code: "app_shell",
    message: "the page is empty until its scripts run; it needs playwright in EXTRACTOR_ORDER",
  };
}

const verdicts = new WeakMap<Page, Reason | undefined>();

/** Why the page is not the content that its address promises, if it is not. */
export function wallOf(page: Page, { REJECT_WALLS, LEARNED_MODEL }: Settings): Reason | undefined {
  if (!REJECT_WALLS) return undefined;
  if (!verdicts.has(page)) verdicts.set(page, readWall(page, loadModel(LEARNED_MODEL).walls));
  return verdicts.get(page);
}
