export type StoredJobs = object;
