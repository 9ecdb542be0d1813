export type StoredSchedules = object;
