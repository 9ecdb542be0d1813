// For each kind of wall, how far a page reads like one: how much of its text is the wall's, and what else it says.
import type { ReasonCode } from "../../core/outcomes.ts";
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import { PRICE } from "../words.ts";
import { BOT_CHECK_CUES, CONSENT_CUES, LOGIN_CUES, PAYWALL_CUES, SOFT_404_CUES } from "./cues.ts";
import {
  ABOUT_THIS_VISIT,
  BOT_CHECK_PHRASES,
  CONSENT_PHRASES,
  LOGIN_PHRASES,
  PAYWALL_PHRASES,
  POLICY_TITLE,
  SOFT_404_PHRASES,
} from "./phrases.ts";
import { charsOf, type WallLine, type WallReading } from "./reading.ts";

interface WallKind {
  code: ReasonCode;
  name: string;
  cues: RegExp[];
  phrases: RegExp;
  markup: RegExp;
}

const KINDS: WallKind[] = [
  {
    code: "bot_check",
    name: "a bot check",
    cues: BOT_CHECK_CUES,
    phrases: BOT_CHECK_PHRASES,
    markup: /captcha|challenge|turnstile/,
  },
  {
    code: "soft_404",
    name: "a not-found notice",
    cues: SOFT_404_CUES,
    phrases: SOFT_404_PHRASES,
    markup: /(?<!\d)404(?!\d)|not-?_?found|error/,
  },
  {
    code: "login_wall",
    name: "a login wall",
    cues: LOGIN_CUES,
    phrases: LOGIN_PHRASES,
    markup: /input=password|regwall|members-only/,
  },
  {
    code: "paywall",
    name: "a paywall",
    cues: PAYWALL_CUES,
    phrases: PAYWALL_PHRASES,
    markup: /paywall|offer|teaser|fade|locked/,
  },
  {
    code: "consent_wall",
    name: "a consent wall",
    cues: CONSENT_CUES,
    phrases: CONSENT_PHRASES,
    markup: /consent|cmp|gdpr/,
  },
];

export interface Suspicion extends Pick<WallKind, "code" | "name"> {
  /** The line that gives it away. */
  quote: string;
  features: number[];
}

/** A model knows features by position, so those of later releases come after all the others. */
type Signs = Suspicion & { later: number[] };

const MIN_SENTENCE_CHARS = 40;
const MIN_PARAGRAPH_CHARS = 90;
const OPENING_LINES = 4;
const MAX_HEADLINE_CHARS = 200;
const STEMS = /(?<!\p{L})\p{L}{4,5}/gu;
/** "How to fix 'access denied'" is a headline about a wall. */
const ABOUT_A_WALL = /["“„«「]|(?:^|[:?–—] )(?:how|why|what|warum|pourquoi|cómo|hoe|jak|как) |how to /;

const isSentence = ({ block, chars }: WallLine) => block.kind !== "heading" && chars >= MIN_SENTENCE_CHARS;
const isParagraph = (line: WallLine) => isSentence(line) && line.chars >= MIN_PARAGRAPH_CHARS;
const isSpoken = ({ addressesVisitor }: WallLine) => addressesVisitor;
const hasCode = (block: Block) =>
  block.kind === "code" || inlinesOf(block).some((inline) => inline.kind === "text" && inline.marks.code);

/** The share of the headline's longer words whose stems the sentences take up. */
function echoOf(headline: string, lines: WallLine[]): number {
  const stems = headline.slice(0, MAX_HEADLINE_CHARS).match(STEMS) ?? [];
  const sentences = lines.filter(isSentence);
  const echoed = stems.filter((stem) => sentences.some(({ text }) => text.includes(stem)));
  return stems.length === 0 ? -1 : echoed.length / stems.length;
}

function pageFeatures({ lines, headline, prose, isSigned, hasArticle, buttons }: WallReading): number[] {
  const main = lines.filter(({ isAside }) => !isAside);
  const paragraphs = main.filter(isParagraph);
  return [
    prose,
    lines.length,
    main.length,
    paragraphs.length,
    paragraphs.filter((line) => !isSpoken(line)).length,
    charsOf(main.filter(isSpoken)) / (charsOf(main) || 1),
    main.filter(({ block }) => block.kind === "heading" && linkShare(block) < 0.5).length,
    main.filter(({ block }) => linkShare(block) > 0.5).length,
    lines.filter(({ text }) => PRICE.test(text)).length,
    buttons.length,
    ...[isSigned, hasArticle, ABOUT_A_WALL.test(headline), POLICY_TITLE.test(headline)].map(Number),
  ];
}

/** A line, with what it has of one kind of wall. */
interface JudgedLine extends WallLine {
  cues: RegExp[];
  isPhrase: boolean;
  isOwn: boolean;
}

function judged({ block, text, chars, isAside, addressesVisitor }: WallLine, kind: WallKind): JudgedLine {
  const cues = kind.cues.filter((cue) => cue.test(text));
  const isPhrase = kind.phrases.test(text);
  // A long paragraph may touch on a cue by chance, so it needs two, or to be spoken to the visitor.
  const isOwn = isPhrase || cues.length >= (chars > 150 && !addressesVisitor ? 2 : 1);
  return { block, text, chars, isAside, addressesVisitor, cues, isPhrase, isOwn };
}

function cueCount(lines: JudgedLine[]): number {
  const distinct = new Set<RegExp>();
  for (const { cues } of lines) for (const cue of cues) distinct.add(cue);
  return distinct.size;
}

function suspicionOf(reading: WallReading, kind: WallKind): Signs | undefined {
  const { code, name, cues, phrases, markup } = kind;
  const { headline, title, buttons } = reading;
  const lines = reading.lines.map((line) => judged(line, kind));
  const heading = [headline, title].find((text) => phrases.test(text));
  const said = lines.find(({ isPhrase }) => isPhrase);
  if (heading === undefined && !said && cueCount(lines) < (lines.some(isSpoken) ? 2 : 3)) return undefined;
  const main = lines.filter(({ isAside }) => !isAside);
  const own = main.filter(({ isOwn }) => isOwn);
  const other = main.filter((line) => isSentence(line) && !line.isOwn);
  const strongest = lines.reduce<JudgedLine | undefined>(
    (best, line) => (line.cues.length > (best?.cues.length ?? 0) ? line : best),
    undefined,
  );
  const at = lines.indexOf((lines.findLast(({ isPhrase }) => isPhrase) ?? strongest) as JudgedLine);
  // The blurb under a link is about another page.
  const told = other.filter(
    (line) => !isSpoken(line) && linkShare((lines[lines.indexOf(line) - 1] ?? line).block) < 0.9,
  );
  const buttonCues = cues.filter((cue) => buttons.some((label) => cue.test(label)));
  const features = [
    cueCount(lines),
    cueCount(main),
    cueCount(main.filter(isSpoken)),
    cueCount(lines.slice(Math.max(0, at - 3), at + 6)),
    strongest?.cues.length ?? 0,
    main.find(isSentence)?.cues.length ?? -1,
    cues.filter((cue) => cue.test(headline)).length,
    cues.filter((cue) => cue.test(title)).length,
    lines.filter(({ isPhrase }) => isPhrase).length,
    main.filter(({ isPhrase, chars }) => isPhrase && chars < MIN_PARAGRAPH_CHARS).length,
    charsOf(own),
    charsOf(own) / (charsOf(main) || 1),
    charsOf(lines.filter(({ isOwn }) => isOwn)) / (charsOf(lines) || 1),
    charsOf(own.filter((line) => isSentence(line) && !isSpoken(line))),
    charsOf(other),
    charsOf(told),
    told.length,
    charsOf(told.filter((line) => lines.indexOf(line) > at)),
    lines.length - at,
    ...[
      phrases.test(headline),
      phrases.test(title),
      main.slice(0, OPENING_LINES).some(({ isPhrase }) => isPhrase),
      lines[at]?.isAside ?? false,
      markup.test(reading.markup),
      buttonCues.length > 0,
      /(?:\.\.\.|…|\p{Ll})\]?$/u.test(other.at(-1)?.block.text ?? ""),
    ].map(Number),
  ];
  const per100Chars = (count: number, some: WallLine[]) => (count * 100) / (charsOf(some) || 1);
  const later = [
    per100Chars(cueCount(main), main),
    per100Chars(cueCount(own), own),
    cueCount(lines.filter(({ block }) => linkShare(block) < 0.5)),
    main.filter((line) => line.isPhrase && isSpoken(line)).length,
    strongest?.chars ?? 0,
    Math.max(0, ...main.map(({ chars }) => chars)),
    main.filter(({ block }) => hasCode(block)).length,
    buttonCues.length,
    own.filter(({ text }) => ABOUT_THIS_VISIT.test(text)).length,
    echoOf(headline, main),
  ];
  return { code, name, quote: heading ?? (said ?? strongest)?.text ?? "", features, later };
}

/** The kinds that the page shows some sign of. */
export function suspicionsOf(reading: WallReading): Suspicion[] {
  const all = KINDS.flatMap((kind) => suspicionOf(reading, kind) ?? []);
  if (all.length === 0) return [];
  const shared = pageFeatures(reading);
  const evidence = ({ features }: Suspicion) => features[0] as number;
  return all.map((one) => {
    const lead = evidence(one) - Math.max(0, ...all.filter((rival) => rival !== one).map(evidence));
    const kinds = KINDS.map(({ code }) => Number(code === one.code));
    const { later, ...suspicion } = one;
    return { ...suspicion, features: [...one.features, lead, ...kinds, ...shared, ...later] };
  });
}
