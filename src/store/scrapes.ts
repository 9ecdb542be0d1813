export type StoredScrapes = object;
