// Takes out of an article what its site repeats on many pages. `selectors/template/boilerplate.ts` finds that text.
import type { Block } from "../html/block.ts";
import type { Settings } from "../spider/settings.ts";
import { essence } from "./words.ts";

export type Boilerplate = Settings["SITE_BOILERPLATE"];

/** This many blocks of a page's own, such as its tags, may stand between a repeated one and the article's edge. */
export const EDGE_BLOCKS = 1;

/** The places that a block is in, given which blocks are repeated ones. */
export function placesOf(isRepeated: readonly boolean[]): { start: boolean; end: boolean }[] {
  const own = isRepeated.filter((repeated) => !repeated).length;
  let before = 0;
  return isRepeated.map((repeated) => {
    const places = {
      start: before <= EDGE_BLOCKS && before * 2 <= own,
      end: own - before <= EDGE_BLOCKS && before * 2 >= own,
    };
    if (!repeated) before++;
    return places;
  });
}

/** The same sentence in the middle of an article stays, unless its entry says `anywhere`. */
export function withoutBoilerplate(blocks: readonly Block[], boilerplate: Boilerplate): readonly Block[] {
  if (boilerplate.length === 0) return blocks;
  const byText = new Map(boilerplate.map(({ text, at }) => [essence(text), at]));
  const texts = blocks.filter(({ text }) => essence(text) !== "");
  const wanted = texts.map(({ text }) => byText.get(essence(text)));
  const places = placesOf(wanted.map((at) => at !== undefined));
  const dropped = new Set(
    texts.filter((_, index) => {
      const at = wanted[index];
      return at === "anywhere" || (at !== undefined && places[index]?.[at]);
    }),
  );
  return dropped.size === 0 ? blocks : blocks.filter((block) => !dropped.has(block));
}
