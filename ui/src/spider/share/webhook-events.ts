import type { Webhook } from "../../api/routes.d.ts";

export const EVENT_WORDS: Record<Webhook["events"][number], string> = {
  "items.changed": "Items are new, changed or removed",
  "crawl.finished": "A crawl ends",
  "health.failed": "A health check fails",
};
