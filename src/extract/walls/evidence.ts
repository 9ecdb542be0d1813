// What the detectors of each kind of wall share.
import type { Line } from "./reading.ts";

/** The more points, the surer. `quote` is the line that gave it away. */
export type Evidence = { points: number; quote: string } | undefined;

export const PHRASE_POINTS = 2;
export const NEEDED_POINTS = 3;
export const MIN_SENTENCE_CHARS = 40;
const MIN_PARAGRAPH_CHARS = 90;
/** With this many paragraphs, a page may have something to tell. */
export const STORY_PARAGRAPHS = 3;
export const MAX_NOTICE_LINES = 40;
/** "How to fix 'access denied'" is a headline about a wall. */
export const ABOUT_A_WALL =
  /["“„«「]|(?:^|[:?–—] )(?:how|why|what|wie|warum|comment|pourquoi|cómo|come|como|hoe|jak|как) |how to /;

export const cuesIn = (lines: Line[], cues: RegExp[]) => cues.filter((cue) => lines.some(({ text }) => cue.test(text)));
export const isSentence = ({ block, chars }: Line) => block.kind !== "heading" && chars >= MIN_SENTENCE_CHARS;
export const paragraphsIn = (lines: Line[]) =>
  lines.filter((line) => !line.isAside && isSentence(line) && line.chars >= MIN_PARAGRAPH_CHARS);

/** A long paragraph may touch on a cue by chance, so it needs two, or to be spoken to the visitor. */
export const isOwn = (line: Line, cues: RegExp[]) =>
  cuesIn([line], cues).length >= (line.chars > 150 && !line.addressesVisitor ? 2 : 1);

export function otherLines(lines: Line[], cues: RegExp[], phrases?: RegExp): Line[] {
  return lines.filter((line) => !line.isAside && isSentence(line) && !phrases?.test(line.text) && !isOwn(line, cues));
}
