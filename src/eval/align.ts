// Finds where a label's text stands on its page.
import { piecesOf } from "../extract/words.ts";
import type { Block } from "../html/block.ts";

const MIN_RUN = 3;
/** Tables and code repeat the same few words hundreds of times; trying each pair would be quadratic. */
const MAX_PLACES = 30;
/** A short block is looked for only this many pieces from where the label's text around it was found. */
const MAX_DETOUR = 150;

interface Pairing {
  /** For each piece of one text, its place in the other, or -1. */
  ofFirst: Int32Array;
  ofSecond: Int32Array;
}

/** The same pieces in a row, from `at` in one text and from `place` in the other. */
interface SharedRun {
  at: number;
  place: number;
  length: number;
}

const runKey = (pieces: readonly string[], start: number) => pieces.slice(start, start + MIN_RUN).join(" ");

/** Where each run of the shortest length starts in a text. */
function placesOfRuns(pieces: readonly string[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (let place = 0; place + MIN_RUN <= pieces.length; place++) {
    const key = runKey(pieces, place);
    const same = places.get(key);
    if (!same) places.set(key, [place]);
    else if (same.length < MAX_PLACES) same.push(place);
  }
  return places;
}

function maximalRuns(first: readonly string[], second: readonly string[]): SharedRun[] {
  const places = placesOfRuns(second);
  const runs: SharedRun[] = [];
  const coveredUntil = new Map<number, number>();
  for (let at = 0; at + MIN_RUN <= first.length; at++) {
    for (const place of places.get(runKey(first, at)) ?? []) {
      if ((coveredUntil.get(at - place) ?? 0) > at) continue;
      let length = MIN_RUN;
      while (at + length < first.length && first[at + length] === second[place + length]) length++;
      coveredUntil.set(at - place, at + length);
      runs.push({ at, place, length });
    }
  }
  return runs;
}

/** Greedy string tiling: the longest shared runs are paired first, and no piece is paired twice. */
export function pairRuns(first: readonly string[], second: readonly string[]): Pairing {
  const ofFirst = new Int32Array(first.length).fill(-1);
  const ofSecond = new Int32Array(second.length).fill(-1);
  for (const { at, place, length } of maximalRuns(first, second).sort((a, b) => b.length - a.length)) {
    for (let start = 0, end = 0; start < length; start = ++end) {
      while (end < length && ofFirst[at + end] === -1 && ofSecond[place + end] === -1) end++;
      for (let offset = start; end - start >= MIN_RUN && offset < end; offset++) {
        ofFirst[at + offset] = place + offset;
        ofSecond[place + offset] = at + offset;
      }
    }
  }
  return { ofFirst, ofSecond };
}

/** A heading or a cell of one or two words makes no run. It counts if the label has it unpaired, between the right neighbours. */
function pairShortBlock(
  pieces: string[],
  start: number,
  label: string[],
  unpaired: Map<string, number[]>,
  { ofFirst, ofSecond }: Pairing,
): void {
  const isNear = (place: number, step: number) => {
    for (let other = place; Math.abs(other - place) < MAX_DETOUR && other >= 0 && other < label.length; other += step) {
      if (ofSecond[other] !== -1)
        return (
          ((ofSecond[other] as number) - start) * step > 0 && Math.abs((ofSecond[other] as number) - start) < MAX_DETOUR
        );
    }
    return false;
  };
  const fits = (place: number) =>
    pieces.every((piece, offset) => label[place + offset] === piece && ofSecond[place + offset] === -1);
  const place = unpaired
    .get(pieces[0] ?? "")
    ?.find((candidate) => fits(candidate) && (isNear(candidate, -1) || isNear(candidate, 1)));
  for (let offset = 0; place !== undefined && offset < pieces.length; offset++) {
    ofFirst[start + offset] = place + offset;
    ofSecond[place + offset] = start + offset;
  }
}

export interface Alignment {
  /** For each block, its number of pieces and the share of them that the label has. */
  sizes: number[];
  shares: number[];
  labelSize: number;
  /** The share of the label that was found on the page. */
  found: number;
}

export function alignBlocks(blocks: readonly Block[], labelText: string): Alignment {
  const label = piecesOf(labelText);
  const byBlock = blocks.map(({ text }) => piecesOf(text));
  const pairing = pairRuns(byBlock.flat(), label);
  const unpaired = new Map<string, number[]>();
  for (const [place, piece] of label.entries()) {
    const same = unpaired.get(piece) ?? [];
    if (pairing.ofSecond[place] === -1 && same.length < MAX_PLACES * 10 && same.push(place) === 1)
      unpaired.set(piece, same);
  }
  let start = 0;
  const shares = byBlock.map((pieces) => {
    const own = pairing.ofFirst.subarray(start, start + pieces.length);
    if (pieces.length < MIN_RUN && own.every((place) => place === -1))
      pairShortBlock(pieces, start, label, unpaired, pairing);
    start += pieces.length;
    return own.filter((place) => place !== -1).length / (pieces.length || 1);
  });
  const found = pairing.ofSecond.filter((place) => place !== -1).length / (label.length || 1);
  return { sizes: byBlock.map((pieces) => pieces.length), shares, labelSize: label.length, found };
}
