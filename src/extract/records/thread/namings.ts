// What one page's elements are called and where they stand. Every post repeats the same names, so each is judged once.
import type { Element } from "domhandler";
import { judgedOnce } from "../../judged-once.ts";
import { type NamedParts, namedPartsOf, namingOf, otherNamesOf } from "./parts.ts";

/** Numbers tell one post from the next, as in `post-12` and `bg2`. */
export const withoutNumbers = (name: string) => name.replace(/\d+/g, "");

const MAX_CLASSES = 8;

/** An element's first few classes, without their numbers. */
function classKindsOf(classes: string): string[] {
  return classes.split(/\s+/).filter(Boolean).slice(0, MAX_CLASSES).map(withoutNumbers);
}

/** Gives numbers to the kinds of element and to their places, since numbers are quicker to compare than long texts. */
export class Namings {
  readonly #partsOfWords = judgedOnce(namedPartsOf);
  readonly #partsOfClasses = judgedOnce((classes) => this.#partsOfWords(namingOf(classes)));
  #lastNumber = 0;
  readonly #numberOf = judgedOnce(() => ++this.#lastNumber);
  /** By tag, then by `class`. */
  readonly #kinds = judgedOnce((tag) =>
    judgedOnce((classes) => classKindsOf(classes).map((word) => this.#numberOf(`${tag}.${word}`))),
  );
  readonly #bareKind = judgedOnce((tag) => this.#numberOf(`${tag}.`));
  readonly #pairs = new Map<number, Map<number | undefined, number>>();

  partsOf(element: Element): NamedParts {
    const classes = element.attribs.class ?? "";
    const otherNames = otherNamesOf(element);
    return otherNames === undefined ? this.#partsOfClasses(classes) : this.#partsOfWords(namingOf(classes, otherNames));
  }

  /** A number for its tag with each of its classes, as in `div.post`. */
  kindsOf({ name, attribs }: Element): readonly number[] {
    return this.#kinds(name)(attribs.class ?? "");
  }

  /** The number for a tag that has no class. */
  bareKindOf({ name }: Element): number {
    return this.#bareKind(name);
  }

  /** The number for its tag with its id, as in `div#post`, if it has one. */
  idKindOf({ name, attribs: { id } }: Element): number | undefined {
    return id ? this.#numberOf(`${name}#${withoutNumbers(id)}`) : undefined;
  }

  /** The number for one kind or place inside another. */
  within(inner: number, outer: number | undefined): number {
    let byOuter = this.#pairs.get(inner);
    if (!byOuter) {
      byOuter = new Map();
      this.#pairs.set(inner, byOuter);
    }
    let pair = byOuter.get(outer);
    if (pair === undefined) {
      pair = ++this.#lastNumber;
      byOuter.set(outer, pair);
    }
    return pair;
  }
}
