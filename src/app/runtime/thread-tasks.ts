// The functions that `inThread` can run. Each is loaded on first use, in whichever thread runs it.

/** Each line loads a lower layer's function of the form `(input, services)`. `thread.ts` has the rules for both. */
const THREAD_TASKS = {
  writeSpiderFor: async () => (await import("../../authoring/write-spider.ts")).writeSpiderFor,
  learnFromKeptPages: async () => (await import("../../drift/boilerplate/learn.ts")).learnFromKeptPages,
};

export type TaskName = keyof typeof THREAD_TASKS;
export type Task<Name extends TaskName> = Awaited<ReturnType<(typeof THREAD_TASKS)[Name]>>;

type UncheckedTask = (input: unknown, services: unknown) => unknown;

/** `inThread` has checked the types of the arguments, which a port cannot. */
export async function loadTask(name: TaskName): Promise<UncheckedTask> {
  return (await THREAD_TASKS[name]()) as UncheckedTask;
}
