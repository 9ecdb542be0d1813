import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file that ships in the package, whether this runs from `src/` or `dist/`. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const VERSION: string = JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
