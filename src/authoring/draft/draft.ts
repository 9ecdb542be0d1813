// A spider's definition in the making, with a comment for its file and a confidence for each choice.
import { type Path, pathText, valueAt } from "../../core/difference.ts";

export interface Choice {
  choice: string;
  /** From 0 to 1: the chance that it holds for the next page, by Laplace's rule of succession. */
  confidence: number;
  basis: string;
}

export class Draft {
  readonly definition: Record<string, unknown> = {};
  readonly comments: { path: Path; text: string }[] = [];
  readonly choices: Choice[] = [];
  readonly warnings: string[] = [];

  set(path: Path, value: unknown, comment?: string): void {
    let parent = this.definition as Record<string | number, unknown>;
    for (const [index, key] of path.slice(0, -1).entries()) {
      if (!Object.hasOwn(parent, key)) parent[key] = typeof path[index + 1] === "number" ? [] : {};
      parent = parent[key] as typeof parent;
    }
    parent[path.at(-1) as string | number] = value;
    if (comment) this.comments.push({ path, text: comment });
  }

  /** Adds to a list, which is made if it is not there. */
  append(path: Path, value: unknown, comment?: string): void {
    const list = valueAt(this.definition, path);
    this.set([...path, Array.isArray(list) ? list.length : 0], value, comment);
  }

  /** Lowers the confidence of the choices that start in one of these ways, and says why. */
  doubt(starts: readonly string[], ceiling: number, reason: string): void {
    for (const entry of this.choices.filter(({ choice }) => starts.some((start) => choice.startsWith(start)))) {
      entry.confidence = Math.min(entry.confidence, Math.round(ceiling * 100) / 100);
      entry.basis += `; ${reason}`;
    }
  }

  /** `basis` says what held in `agreed` of `of` cases. */
  weigh(choice: string | Path, agreed: number, of: number, basis: string): void {
    this.choices.push({
      choice: typeof choice === "string" ? choice : pathText(choice),
      confidence: Math.round(((agreed + 1) / (of + 2)) * 100) / 100,
      basis,
    });
  }
}
