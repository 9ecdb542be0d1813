import { keepLogShort } from "../app/index.ts";
import type { BackgroundWork } from "./parts.ts";

export const keepDatabaseLogShort: BackgroundWork = async ({ runtime, stopping }) => {
  await keepLogShort(runtime, {}, { signal: stopping });
};
