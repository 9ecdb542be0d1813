// How a client's method, which takes one object of options, calls a use case, which takes its input and its context apart.
import type { CallOptions, InputOf, Log, OutputOf, Runtime, Schemas } from "../app/index.ts";

type AnyUseCase = ((runtime: Runtime, input: never, options?: never) => unknown) & { schemas(): Promise<Schemas> };

type ContextOf<Case> = Case extends (runtime: Runtime, input: never, options?: infer Options) => unknown
  ? Options
  : never;

/** A use case's inputs, less those that are the method's own arguments, with `signal`, `log` and `onProgress`. */
export type OptionsOf<Case extends AnyUseCase, Given extends string = never> = Omit<InputOf<Case>, Given> &
  ContextOf<Case>;

export interface Defaults {
  project?: string | undefined;
  log?: Log | undefined;
}

export class Calls {
  readonly runtime: Runtime;
  readonly #defaults: Defaults;

  constructor(runtime: Runtime, defaults: Defaults) {
    this.runtime = runtime;
    this.#defaults = defaults;
  }

  /** Parts the options into an input and a context, and adds the client's defaults to both. */
  async split<Options extends object>(useCase: AnyUseCase, options: Options) {
    const { signal, log = this.#defaults.log, onProgress, ...given } = options as Options & CallOptions;
    const takesProject = "project" in (await useCase.schemas()).input.shape;
    const { project = this.#defaults.project } = given as Defaults;
    return { input: takesProject ? { ...given, project } : given, context: { signal, log, onProgress } };
  }

  async run<Case extends AnyUseCase>(useCase: Case, options: OptionsOf<Case>): Promise<OutputOf<Case>> {
    const { input, context } = await this.split(useCase, options);
    return useCase(this.runtime, input as never, context as never) as Promise<OutputOf<Case>>;
  }

  async *read<Case extends AnyUseCase>(stream: Case, options: OptionsOf<Case>): AsyncGenerator<OutputOf<Case>> {
    const { input, context } = await this.split(stream, options);
    yield* stream(this.runtime, input as never, context as never) as AsyncGenerator<OutputOf<Case>>;
  }
}
