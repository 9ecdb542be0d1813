// The file that `scrapai train` writes. Its trees know features by position, so users' models stay usable only while
// every feature keeps its place and meaning. New features go after the old ones, under a new `format`.
import { statSync } from "node:fs";
import QuickLRU from "quick-lru";
import { ConfigError } from "../../core/errors.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_MODEL_BYTES } from "../../core/limits.ts";
import { packageFile } from "../../core/package-files.ts";
import type { Rankers } from "../metadata/ranking.ts";
import { BatchForest } from "./batch-forest.ts";
import type { ContentModel } from "./classify.ts";
import { Forest, isForest, type StoredForest } from "./forest.ts";
import { PAGE_TYPES } from "./lexical-features.ts";
import { Lexicon } from "./lexicon.ts";

export const MODEL_FORMAT = 2;
const READABLE_FORMATS = [1, MODEL_FORMAT];
const FIRST_STAGE_SHARE = 0.5;
export const PACKAGED_MODEL = packageFile("models/learned.json");

/** Hashes of words, and their weights. */
export type StoredLexicon = [words: number[], weights: number[]];

const NO_WORDS: StoredLexicon = [[], []];

export interface StoredModel {
  format: number;
  /** Format 1 has no `cues`. */
  lexicons: { text: StoredLexicon; names: StoredLexicon; cues?: StoredLexicon; types: StoredLexicon[] };
  /** `adapter` corrects `second` for a user's own sites. */
  forests: Record<"first" | "second" | "walls" | keyof Rankers, StoredForest> & { adapter?: StoredForest };
}

export interface Model extends ContentModel {
  rankers: Rankers;
  walls: Forest;
}

export const storedLexicon = ({ words, weights }: Lexicon): StoredLexicon => [[...words], [...weights]];
const lexiconOf = ([words, weights]: StoredLexicon) => new Lexicon(words, weights);

export function modelOf({ format, lexicons, forests }: StoredModel): Model {
  return {
    lexicons: {
      text: lexiconOf(lexicons.text),
      names: lexiconOf(lexicons.names),
      cues: lexiconOf(lexicons.cues ?? NO_WORDS),
      types: lexicons.types.map(lexiconOf),
    },
    first: new BatchForest(forests.first, { givesUp: true }),
    second: new BatchForest(forests.second, { givesUp: true }),
    firstShare: format === 1 ? 0 : FIRST_STAGE_SHARE,
    adapter: forests.adapter && new BatchForest(forests.adapter),
    walls: new Forest(forests.walls),
    rankers: { title: new Forest(forests.title), author: new Forest(forests.author), date: new Forest(forests.date) },
  };
}

function isWhole({ lexicons, forests }: StoredModel): boolean {
  const { first, second, title, author, date, walls, adapter = first } = forests;
  const isLexicon = (lexicon: StoredLexicon) => lexicon.length === 2 && lexicon.every(Array.isArray);
  return (
    lexicons.types.length === PAGE_TYPES.length &&
    [lexicons.text, lexicons.names, lexicons.cues ?? NO_WORDS, ...lexicons.types].every(isLexicon) &&
    [first, second, title, author, date, walls, adapter].every(isForest)
  );
}

export function readStoredModel(file: string): StoredModel {
  const text = String(readInputFile(file, MAX_MODEL_BYTES));
  let stored: StoredModel | undefined;
  try {
    stored = JSON.parse(text) as StoredModel;
    if (READABLE_FORMATS.includes(stored.format) && isWhole(stored)) return stored;
  } catch {
    // Whatever is wrong with it, the advice is the same.
  }
  const isNewer = (stored?.format ?? 0) > MODEL_FORMAT;
  if (isNewer) throw new ConfigError({ file, problem: "a newer scrapai wrote this model", fix: "Upgrade scrapai." });
  throw new ConfigError({ file, problem: "this is not a model", fix: 'Make one with "scrapai train".' });
}

const loaded = new QuickLRU<string, Model>({ maxSize: 8 });
let packaged: Model | undefined;

/** The model in the package, unless a file is named. @throws ConfigError */
export function loadModel(file: string | undefined): Model {
  if (file === undefined) {
    packaged ??= modelOf(readStoredModel(PACKAGED_MODEL));
    return packaged;
  }
  const version = `${file} ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}`;
  const model = loaded.get(version) ?? modelOf(readStoredModel(file));
  loaded.set(version, model);
  return model;
}
