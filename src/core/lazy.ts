import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** Loads a package on first use. For heavy ones that only some pages need, in code that must stay synchronous. */
export function lazyPackage<T>(name: string): () => T {
  let loaded: T | undefined;
  return () => {
    loaded ??= require(name) as T;
    return loaded;
  };
}
