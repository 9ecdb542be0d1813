// A field whose selector is wrong, or has broken, still gives every row, so no count of a crawl shows it.
import { callbackOf, fieldsOf, isBlank, type RowItem } from "../core/item.ts";
import type { Spider } from "../spider/spider.ts";

export class BlankFields {
  /** For each callback that gave rows, the fields that had a value in some row. */
  readonly #filled = new Map<string, Set<string>>();

  /** As JSON, which `restore` takes. */
  get saved(): [string, string[]][] {
    return Array.from(this.#filled, ([callback, filled]) => [callback, [...filled]]);
  }

  restore(saved: readonly [string, string[]][]): void {
    for (const [callback, filled] of saved) this.#filled.set(callback, new Set(filled));
  }

  note(rowItems: readonly RowItem[]): void {
    const callback = rowItems[0] && callbackOf(rowItems[0].item);
    if (callback === undefined) return;
    const filled = this.#filled.get(callback) ?? new Set();
    this.#filled.set(callback, filled);
    for (const { item, hasOwnUrl } of rowItems) {
      if (hasOwnUrl) filled.add("url");
      for (const [name, value] of Object.entries(fieldsOf(item))) if (!isBlank(value)) filled.add(name);
    }
  }

  /** The fields that were empty in every row, by their keys in the spider file. */
  keysIn({ callbacks }: Spider): string[] {
    return [...this.#filled].flatMap(([callback, filled]) =>
      Object.keys(callbacks[callback]?.extract ?? {})
        .filter((name) => !filled.has(name))
        .map((name) => `callbacks.${callback}.extract.${name}`),
    );
  }
}
