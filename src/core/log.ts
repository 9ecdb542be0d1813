export const LOG_LEVELS = ["debug", "info", "warning", "error", "critical"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** `about` names what the line concerns, such as a worker's spider and shard, for logs that are kept as records. */
export type Log = (level: LogLevel, message: string, about?: Record<string, string | number>) => void;

export const silent: Log = () => {};
