// Tells a page that stands in the place of an article from an article that merely has a banner, or is about walls.
// A wall brings up its own few matters to the visitor, and says little else.
import type { Reason } from "../../core/outcomes.ts";
import type { Page } from "../../html/page.ts";
import { textPieces } from "../../html/tree.ts";
import { consent } from "./consent.ts";
import { NEEDS_SCRIPTS } from "./cues.ts";
import type { Evidence } from "./evidence.ts";
import { BOT_CHECK, LOGIN, notice, SOFT_404 } from "./notice.ts";
import { paywall } from "./paywall.ts";
import { charsOf, fold, type Reading, readingOf } from "./reading.ts";

const MAX_SHELL_CHARS = 150;
const MAX_SHELL_LINES = 8;

function isAppShell(page: Page, { lines }: Reading): boolean {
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

function readWall(page: Page): Reason | undefined {
  const reading = readingOf(page);
  if (!reading) return undefined;
  const kinds: [Reason["code"], string, Evidence][] = [
    ["bot_check", "a bot check", notice(reading, BOT_CHECK)],
    ["soft_404", "a not-found notice", notice(reading, SOFT_404)],
    ["paywall", "a paywall", paywall(reading)],
    ["consent_wall", "a consent wall", consent(reading)],
    ["login_wall", "a login wall", notice(reading, LOGIN)],
  ];
  const [code, name, evidence] = kinds.reduce((best, kind) =>
    (kind[2]?.points ?? 0) > (best[2]?.points ?? 0) ? kind : best,
  );
  if (evidence) return { code, message: `the page is ${name}: "${evidence.quote.replace(/(?<=^.{80}).+/s, "…")}"` };
  if (!isAppShell(page, reading)) return undefined;
  return {
    code: "app_shell",
    message: "the page is empty until its scripts run; it needs playwright in EXTRACTOR_ORDER",
  };
}

/** Why the page is not the content that its address promises, if it is not. */
export function wallOf(page: Page): Reason | undefined {
  return page.derive(readWall);
}
