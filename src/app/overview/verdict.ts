// A spider's health, as a caller is told it.
import { z } from "zod";
import { reasonCodeSchema } from "../runtime/page-schemas.ts";

/** The worst comes first. */
export const HEALTH_STATES = ["failing", "warning", "unchecked", "healthy"] as const;

export const healthSchema = z
  .object({
    state: z.enum(HEALTH_STATES).describe("Only a recent check of the site, and no fault since, makes it healthy."),
    cause: z.enum([
      "check_failed",
      "crawl_failed",
      "job_failed",
      "schedule_failed",
      "nothing_stored",
      "pages_lost",
      "pages_put_off",
      "yield_fell",
      "crawl_unfinished",
      "host_paused",
      "never_crawled",
      "never_checked",
      "check_outdated",
      "check_passed",
    ]),
    message: z.string().describe("The cause, in words. Of several causes it is the worst."),
    reason: reasonCodeSchema.optional().describe("The reason of the URLs that it is about."),
    url: z.string().optional().describe("One of the pages that were lost."),
    job: z.string().optional().describe("For job_failed: the job's id."),
  })
  .meta({ id: "Health" });

export type Health = z.output<typeof healthSchema>;

export const asSentence = (text: string) => (/[.?!]$/.test(text) ? text : `${text}.`);

export const counted = (count: number, thing: string) =>
  `${count.toLocaleString("en-GB")} ${thing}${count === 1 ? "" : "s"}`;
