export type StoredWebhooks = object;
