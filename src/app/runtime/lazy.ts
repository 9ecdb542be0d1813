// Stand-ins that load a use case on its first call, so that `--help` and `show` load neither Crawlee nor the extractors.
import type { Schemas } from "./use-case.ts";

type Loadable<Result> = ((...args: never[]) => Result) & { schemas(): Promise<Schemas> };

export function lazyUseCase<Real extends Loadable<Promise<unknown>>>(load: () => Promise<Real>): Real {
  const run = async (...args: never[]) => (await load())(...args);
  return Object.assign(run, { schemas: async () => (await load()).schemas() }) as Real;
}

export function lazyStream<Real extends Loadable<AsyncGenerator<unknown>>>(load: () => Promise<Real>): Real {
  async function* run(...args: never[]) {
    yield* (await load())(...args);
  }
  return Object.assign(run, { schemas: async () => (await load()).schemas() }) as Real;
}
