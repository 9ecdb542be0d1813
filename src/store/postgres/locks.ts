// The first halves of our advisory locks' keys. The migration's trigger uses the number before these.
export const MIGRATING = 1_935_897_202;
export const WRITING = 1_935_897_203;
export const CRAWLING = 1_935_897_204;
/** Shards hold it together while they claim. Whoever takes their right to claim away holds it alone, after `WRITING`. */
export const CLAIMING = 1_935_897_205;
