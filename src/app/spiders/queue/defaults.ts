import type { QueueStatus } from "../../../store/site-queue.ts";

export const DEFAULT_QUEUE_PRIORITY = 5;
export const DEFAULT_QUEUE_LIMIT = 5;
export const OPEN_QUEUE_STATUSES = ["pending", "processing"] as const satisfies QueueStatus[];
export const ENDED_QUEUE_STATUSES = ["completed", "failed"] as const satisfies QueueStatus[];
