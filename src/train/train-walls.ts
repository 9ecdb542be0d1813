// Trains the model that weighs the signs of a wall. Labelled pages are its examples of what is not one.
import type { ReasonCode } from "../core/outcomes.ts";
import type { Label } from "../eval/corpus.ts";
import type { StoredForest } from "../extract/learned/forest.ts";
import { suspicionsOf } from "../extract/walls/features.ts";
import { readingOf } from "../extract/walls/reading.ts";
import { escapeHtml } from "../extract/write/clean-html.ts";
import { Page } from "../html/page.ts";
import { type TrainingRow, trainForest } from "./boosting.ts";

/** How the names of the example files begin. `keep` is an article that looks like a wall. */
export const WALL_PREFIXES: Record<string, ReasonCode | null> = {
  consent: "consent_wall",
  login: "login_wall",
  paywall: "paywall",
  "bot-check": "bot_check",
  "soft-404": "soft_404",
  keep: null,
};

const OPTIONS = {
  trees: 250,
  leaves: 10,
  rate: 0.05,
  featureShare: 0.4,
  rowsPerTree: 20_000,
  minLeafWeight: 0.5,
  l2: 2,
};
/** Naming the wrong kind of wall matters little, and losing an article matters most. */
const WEIGHTS = { ownKind: 1, otherKind: 0.2, article: 2, brief: 0.5 };
const MIN_BRIEF_CHARS = 100;
const MAX_PARAGRAPHS = 100;

function weightOf(suspected: ReasonCode, wall: ReasonCode | null): number {
  if (wall === null) return WEIGHTS.article;
  return suspected === wall ? WEIGHTS.ownKind : WEIGHTS.otherKind;
}

export function wallSamplesOf(page: Page, wall: ReasonCode | null): TrainingRow[] {
  const reading = readingOf(page);
  return (reading ? suspicionsOf(reading) : []).map(({ code, features }) => ({
    values: new Float32Array(features),
    offset: 0,
    target: Number(code === wall),
    weight: weightOf(code, wall),
  }));
}

/** Runs of one, two and three paragraphs in turn. */
function* passagesOf(paragraphs: readonly string[]): Generator<string[]> {
  for (let start = 0, size = 1; start < paragraphs.length; start += size, size = (size % 3) + 1)
    yield paragraphs.slice(start, start + size);
}

/**
 * Corpora have few short pages, so passages of their texts stand in for briefs. Neither shortness nor a mention of
 * privacy, robots or passwords may mean a wall. Only the passages that show some sign of one give samples.
 */
export function articleSamplesOf(page: Page, { title, main_content }: Label): TrainingRow[] {
  const paragraphs = (main_content ?? "").split(/\n+/).filter((text) => text.length >= MIN_BRIEF_CHARS);
  if (main_content !== undefined && paragraphs.length === 0) return [];
  const heading = escapeHtml(title ?? "A brief");
  const briefOf = (texts: string[]) =>
    new Page(`<title>${heading}</title><h1>${heading}</h1>${texts.map((text) => `<p>${escapeHtml(text)}`).join("")}`);
  const passages = paragraphs.length < 3 ? [] : [...passagesOf(paragraphs.slice(0, MAX_PARAGRAPHS))];
  const briefs = passages.flatMap((passage) => wallSamplesOf(briefOf(passage), null));
  return [...wallSamplesOf(page, null), ...briefs.map((sample) => ({ ...sample, weight: WEIGHTS.brief }))];
}

export function trainWalls(samples: TrainingRow[]): StoredForest {
  return trainForest(samples, { ...OPTIONS, width: samples[0]?.values.length ?? 0 });
}
