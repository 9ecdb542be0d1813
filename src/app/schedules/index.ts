import { lazyUseCase } from "../runtime/lazy.ts";

export const pageOfSchedules = lazyUseCase(async () => (await import("./manage.ts")).pageOfSchedules);
export const setSchedule = lazyUseCase(async () => (await import("./manage.ts")).setSchedule);
export const deleteSchedule = lazyUseCase(async () => (await import("./manage.ts")).deleteSchedule);
export const runSchedules = lazyUseCase(async () => (await import("./run-schedules.ts")).runSchedules);
