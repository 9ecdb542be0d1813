export type StoredFeeds = object;
