// The models of a cross-validation, as `train --folds` writes them into a folder and `eval --folds` reads them.
import { join } from "node:path";
import { namesIn } from "../core/input.ts";

/** Folds count from 0, and their files from 1. */
export const foldFile = (folder: string, fold: number) => join(folder, `fold-${fold + 1}.json`);

export const foldFilesIn = (folder: string) =>
  namesIn(folder)
    .filter((name) => /^fold-\d+\.json$/.test(name))
    .map((name) => join(folder, name));
