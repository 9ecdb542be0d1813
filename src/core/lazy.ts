import { createRequire } from "node:module";
import { packageFile } from "./package-files.ts";

const require = createRequire(import.meta.url);

/** Each of these has so many files that `scripts/bundle.mjs` joins them into one. */
export const BUNDLED_PACKAGES = ["@crawlee/basic", "linkedom"];

function requirePackage(name: string): unknown {
  return require(BUNDLED_PACKAGES.includes(name) ? packageFile(`dist/bundle/packages/${name}/index.cjs`) : name);
}

/** While this is set, a package is not loaded, and its loader is noted here instead. */
let putOff: Set<() => unknown> | undefined;

/** Loads a package on first use. For heavy ones that only some pages need, in code that must stay synchronous. */
export function lazyPackage<T>(name: string): () => T {
  let loaded: T | undefined;
  return function load() {
    if (loaded === undefined && putOff) {
      putOff.add(load);
      throw new Error(`${name} is not loaded yet`);
    }
    loaded ??= requirePackage(name) as T;
    return loaded;
  };
}

/**
 * For work that a time limit may cut off, since a package whose loading is cut off stays broken. If the work asks for a
 * package that is not loaded, its result is dropped, the package is loaded, and the work is done again.
 */
export function loadingBetweenTries<T>(work: () => T): T {
  // An outer call has a time limit of its own, so the loading is left to it.
  if (putOff) return work();
  for (;;) {
    const wanted = new Set<() => unknown>();
    putOff = wanted;
    try {
      const result = work();
      if (wanted.size === 0) return result;
    } catch (error) {
      if (wanted.size === 0) throw error;
    } finally {
      putOff = undefined;
    }
    for (const load of wanted) load();
  }
}
