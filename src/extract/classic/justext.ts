// jusText (Pomikálek, 2011): judge each paragraph by its length, links and stop words, then the doubtful by their neighbours.
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { declaredLanguage } from "../metadata/markup/meta-tags.ts";
import { weightedLength } from "../trafilatura/regions.ts";
import { stopwordsFor, wordsOf } from "../words.ts";

const MAX_LINK_SHARE = 0.2;
const SHORT_CHARS = 70;
const LONG_CHARS = 200;
const LOW_STOPWORD_SHARE = 0.3;
const HIGH_STOPWORD_SHARE = 0.32;
const MAX_HEADING_DISTANCE_CHARS = 200;

type Grade = "good" | "near-good" | "short" | "bad";

function gradeAlone(block: Block, words: string[], stopwords: ReadonlySet<string>): Grade {
  if (linkShare(block) > MAX_LINK_SHARE || block.text.includes("©")) return "bad";
  const length = weightedLength(block);
  if (length < SHORT_CHARS) return block.linkChars > 0 ? "bad" : "short";
  const share = words.filter((word) => stopwords.has(word)).length / words.length;
  if (share >= HIGH_STOPWORD_SHARE) return length > LONG_CHARS ? "good" : "near-good";
  return share >= LOW_STOPWORD_SHARE ? "near-good" : "bad";
}

/** For each place, the nearest grade before it and after it that is not skipped. A page's edge counts as bad. */
function neighbours(grades: Grade[], skipped: Grade[]): { before: Grade[]; after: Grade[] } {
  const sweep = (line: Grade[]) => {
    let last: Grade = "bad";
    return line.map((grade) => {
      const nearest = last;
      if (!skipped.includes(grade)) last = grade;
      return nearest;
    });
  };
  return { before: sweep(grades), after: sweep(grades.toReversed()).reverse() };
}

function settleShort(grades: Grade[]): Grade[] {
  const firm = neighbours(grades, ["short", "near-good"]);
  const near = neighbours(grades, ["short"]);
  return grades.map((grade, index) => {
    if (grade !== "short") return grade;
    if (firm.before[index] === firm.after[index]) return firm.before[index] ?? "bad";
    return (firm.before[index] === "bad" ? near.before : near.after)[index] === "near-good" ? "good" : "bad";
  });
}

function settleNearGood(grades: Grade[]): Grade[] {
  const { before, after } = neighbours(grades, ["near-good"]);
  return grades.map((grade, index) => {
    if (grade !== "near-good") return grade;
    return before[index] === "bad" && after[index] === "bad" ? "bad" : "good";
  });
}

function headsGoodText(blocks: Block[], grades: Grade[], index: number): boolean {
  if (blocks[index]?.kind !== "heading") return false;
  for (let next = index + 1, distance = 0; next < blocks.length && distance <= MAX_HEADING_DISTANCE_CHARS; next++) {
    if (grades[next] === "good") return true;
    distance += blocks[next]?.text.length ?? 0;
  }
  return false;
}

export function justextBlocks(page: Page): Block[] {
  const blocks = page.blocks.filter(({ text }) => text !== "");
  const words = blocks.map(({ text }) => wordsOf(text));
  const stopwords = stopwordsFor(words.flat(), declaredLanguage(page));
  const alone = blocks.map((block, index) => gradeAlone(block, words[index] ?? [], stopwords));
  const withHeadings = alone.map((grade, index) =>
    grade === "short" && headsGoodText(blocks, alone, index) ? "near-good" : grade,
  );
  const settled = settleNearGood(settleShort(withHeadings));
  return blocks.filter(
    (_, index) => settled[index] === "good" || (alone[index] !== "bad" && headsGoodText(blocks, settled, index)),
  );
}
