import { built } from "../harness.ts";
import type { ManualLabel } from "./label.ts";

const { wordOverlap } = await built("eval/text-scores.js");

export interface Extracted {
  content: string | null;
  author: string | null;
  published_date: string | null;
}

const lettersOf = (text: string) => text.normalize("NFKC").replace(/[^\p{L}\p{N}]+/gu, "");

/** Sums how well pages were extracted. Recall and precision are each page's, averaged. */
export class ManualTally {
  pages = 0;
  #given = 0;
  #recall = 0;
  #precision = 0;
  #listings = 0;
  #keptListings = 0;
  #unsignedPages = 0;
  #signedByMistake = 0;

  /** A page that gave nothing has no recall, and no say in the precision. */
  add(label: ManualLabel, extracted: Extracted | null | undefined): void {
    const content = extracted?.content ?? "";
    const { recall, precision } = wordOverlap(content, label.text);
    const letters = lettersOf(content);
    this.pages++;
    this.#given += Number(content !== "");
    this.#recall += recall;
    this.#precision += precision;
    this.#listings += label.code.length;
    this.#keptListings += label.code.filter((listing) => letters.includes(lettersOf(listing))).length;
    if (label.mayHaveAuthor && label.mayHaveDate) return;
    const inventsAuthor = !label.mayHaveAuthor && Boolean(extracted?.author);
    const inventsDate = !label.mayHaveDate && Boolean(extracted?.published_date);
    this.#unsignedPages++;
    this.#signedByMistake += Number(inventsAuthor || inventsDate);
  }

  get recall(): number {
    return this.#recall / this.pages;
  }

  get precision(): number {
    return this.#precision / (this.#given || 1);
  }

  get codeKept(): number {
    return this.#listings === 0 ? 1 : this.#keptListings / this.#listings;
  }

  /** The share of the pages without a byline, or without a date, that got one. */
  get invented(): number {
    return this.#signedByMistake / (this.#unsignedPages || 1);
  }

  toString(): string {
    const words = `recall ${this.recall.toFixed(3)}, precision ${this.precision.toFixed(3)}`;
    const code = `${this.#keptListings} of ${this.#listings} code blocks`;
    const invented = `${this.#signedByMistake} of ${this.#unsignedPages} with an invented author or date`;
    return `${this.#given} of ${this.pages} pages, ${words}, ${code}, ${invented}`;
  }
}
