// The functions that `inThread` can run. Each is loaded on first use, in whichever thread runs it.

/**
 * Each line loads a lower layer's function of the form `(input, services, signal?)`. `TaskCall` has the rules for the
 * first two. Only a task that stays on the main thread is given the signal, since an abort ends any other thread.
 */
const THREAD_TASKS = {
  writeSpiderFor: async () => (await import("../../authoring/write-spider.ts")).writeSpiderFor,
  checkSite: async () => (await import("../../drift/health/check-site.ts")).checkSite,
  checkRecords: async () => (await import("../../drift/health/check-records.ts")).checkRecords,
  planRepair: async () => (await import("../../drift/repair/plan.ts")).planRepair,
  readPagesAgain: async () => (await import("../../drift/reextract/read-again.ts")).readPagesAgain,
  explain: async () => (await import("../../reports/why/explanation.ts")).explain,
  copyPage: async () => (await import("../../reports/copy/copy-page.ts")).copyPage,
  tryPick: async () => (await import("../../authoring/picks/try-pick.ts")).tryPick,
  learnFromKeptPages: async () => (await import("../../drift/boilerplate/learn.ts")).learnFromKeptPages,
  deleteSpider: async () => (await import("../../store/delete-spider.ts")).deleteSpider,
};

export type TaskName = keyof typeof THREAD_TASKS;
export type Task<Name extends TaskName> = Awaited<ReturnType<(typeof THREAD_TASKS)[Name]>>;

type UncheckedTask = (input: unknown, services: unknown, signal?: AbortSignal) => unknown;

/** `inThread` has checked the types of the arguments, which a port cannot. */
export async function loadTask(name: TaskName): Promise<UncheckedTask> {
  return (await THREAD_TASKS[name]()) as UncheckedTask;
}
