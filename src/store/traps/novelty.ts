import QuickLRU from "quick-lru";

const REMEMBERED_MARKS = 10_000;

/** Tells whether a page has anything that earlier ones had not. What it forgets counts as new, which loses no page. */
export class Novelty {
  readonly #seen = new QuickLRU<string, true>({ maxSize: REMEMBERED_MARKS });

  /** A mark is a string that stands for one thing that a page gives, such as its text or a link. All are remembered. */
  hasNew(marks: Iterable<string>): boolean {
    let hasNew = false;
    for (const mark of marks) {
      if (this.#seen.get(mark)) continue;
      this.#seen.set(mark, true);
      hasNew = true;
    }
    return hasNew;
  }
}
