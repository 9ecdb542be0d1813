import { z } from "zod";
import { QUEUE_STATUSES, type QueueEntry } from "../../../store/site-queue.ts";

export const queueEntrySchema = z.object({
  id: z.int(),
  project_name: z.string(),
  website_url: z.string(),
  custom_instruction: z.string().nullable().describe("For whoever writes the site's spider."),
  status: z.enum(QUEUE_STATUSES),
  priority: z.number().describe("Higher goes first."),
  processing_by: z.string().nullable().describe("Who claimed it, as user@host."),
  locked_at: z.string().nullable().describe("When it was claimed."),
  error_message: z.string().nullable(),
  retry_count: z.int(),
  created_at: z.string(),
  updated_at: z.string(),
  completed_at: z.string().nullable(),
}) satisfies z.ZodType<QueueEntry>;
