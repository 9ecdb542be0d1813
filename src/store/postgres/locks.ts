/** The first halves of our advisory locks' keys. The migration's trigger uses the number before these. */
export const [MIGRATING, WRITING, CRAWLING] = [1_935_897_202, 1_935_897_203, 1_935_897_204];
