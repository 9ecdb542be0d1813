import type { SelectedRows } from "../../store/store.ts";
import { lazyStream, lazyUseCase } from "../runtime/lazy.ts";

export type { DatabaseStats } from "./database.ts";
export type { SelectionPart } from "./query.ts";
export type { SetupReport } from "./verify.ts";

export const listProjects = lazyUseCase(async () => (await import("./database.ts")).listProjects);
export const databaseRevision = lazyUseCase(async () => (await import("./database.ts")).databaseRevision);
export const migrateDatabase = lazyUseCase(async () => (await import("./database.ts")).migrateDatabase);
export const databaseStats = lazyUseCase(async () => (await import("./database.ts")).databaseStats);
export const listTables = lazyUseCase(async () => (await import("./database.ts")).listTables);
export const describeTable = lazyUseCase(async () => (await import("./database.ts")).describeTable);
export const selectRows = lazyStream(async () => (await import("./query.ts")).selectRows);
export const changeRows = lazyUseCase(async () => (await import("./query.ts")).changeRows);
export const pruneKeptHtml = lazyUseCase(async () => (await import("./prune.ts")).pruneKeptHtml);
export const keepLogShort = lazyUseCase(async () => (await import("./keep-log-short.ts")).keepLogShort);
export const transferDatabase = lazyUseCase(async () => (await import("./transfer.ts")).transferDatabase);
export const setUp = lazyUseCase(async () => (await import("./setup.ts")).setUp);
export const verifySetup = lazyUseCase(async () => (await import("./verify.ts")).verifySetup);

/** Formats what `selectRows` gave. The CSV package loads on the first call. */
export async function* selectionText(selection: SelectedRows, format: "csv" | "json"): AsyncGenerator<string> {
  yield* (await import("../../export/selection.ts")).selectionText(selection, format);
}
