// A spider's definition in the making, with the comments for its file and a confidence for each choice.
import { type Path, valueAt } from "../../core/difference.ts";

export interface SpiderChoice {
  choice: string;
  /** From 0 to 1: the chance that it holds for the next page. */
  confidence: number;
  /** The evidence, in words. */
  basis: string;
}

/** How a choice did on the sample. */
export interface ChoiceTrial {
  agreed: number;
  checked: number;
}

/** The chance that the next case agrees too, by Laplace's rule of succession. */
export const confidenceAfter = ({ agreed, checked }: ChoiceTrial) => (agreed + 1) / (checked + 2);

const toHundredths = (share: number) => Math.round(share * 100) / 100;

export class SpiderDraft {
  /** Keys stand in the file in the order in which they were first set. */
  readonly definition: Record<string, unknown> = {};
  readonly comments: { path: Path; text: string }[] = [];
  readonly choices: SpiderChoice[] = [];
  readonly warnings: string[] = [];
  /** Those of the choices that say where a page's text is. */
  readonly contentChoices: SpiderChoice[] = [];

  /** Makes the objects and lists on the way, where they are missing. */
  set(path: Path, value: unknown, comment?: string): void {
    let parent = this.definition as Record<string | number, unknown>;
    for (const [index, key] of path.slice(0, -1).entries()) {
      if (!Object.hasOwn(parent, key)) parent[key] = typeof path[index + 1] === "number" ? [] : {};
      parent = parent[key] as typeof parent;
    }
    parent[path.at(-1) as string | number] = value;
    if (comment) this.comments.push({ path, text: comment });
  }

  setting(name: string, value: unknown, comment?: string): void {
    this.set(["settings", name], value, comment);
  }

  /** Adds to a list, which is made if it is not there. */
  append(path: Path, value: unknown, comment?: string): void {
    const list = valueAt(this.definition, path);
    this.set([...path, Array.isArray(list) ? list.length : 0], value, comment);
  }

  addChoice(choice: string, trial: ChoiceTrial, basis: string): SpiderChoice {
    return this.addWeighedChoice(choice, confidenceAfter(trial), basis);
  }

  /** For a choice whose confidence comes from more than a count. */
  addWeighedChoice(choice: string, confidence: number, basis: string): SpiderChoice {
    const added = { choice, confidence: toHundredths(confidence), basis };
    this.choices.push(added);
    return added;
  }

  addFieldChoice(field: string, css: string, trial: ChoiceTrial, basis: string): void {
    const added = this.addChoice(`${field}: ${css}`, trial, basis);
    if (field === "content") this.contentChoices.push(added);
  }

  /** Lowers the confidence in `contentChoices` to at most `ceiling`, and says why. */
  doubtContent(ceiling: number, reason: string): void {
    for (const choice of this.contentChoices) {
      choice.confidence = Math.min(choice.confidence, toHundredths(ceiling));
      choice.basis += `; ${reason}`;
    }
  }
}

/** One sampled page that loses much stands for many, so the spider needs a look however well the others went. */
export const MAX_CONFIDENCE_WITH_LOSS = 0.6;
