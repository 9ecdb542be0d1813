import { hashText, mix } from "../core/random.ts";

/** The fold that a site's pages are in. Each `purpose` parts the sites differently, so folds can nest. */
export function foldOf(site: string, folds: number, purpose = "test"): number {
  return (mix(hashText(`${purpose} ${site}`)) >>> 0) % folds;
}

/** Gives `use` each item with a model that was trained without the item's site. */
export function outOfFold<Item extends { site: string }, Model>(
  items: readonly Item[],
  folds: number,
  train: (items: Item[]) => Model,
  use: (item: Item, model: Model) => void,
): void {
  for (let fold = 0; fold < folds; fold++) {
    const isHeld = (item: Item) => foldOf(item.site, folds, "stacking") === fold;
    const held = items.filter(isHeld);
    const rest = items.filter((item) => !isHeld(item));
    if (held.length === 0) continue;
    // Pages of a single site leave nothing else to train on.
    const model = train(rest.length > 0 ? rest : held);
    for (const item of held) use(item, model);
  }
}
