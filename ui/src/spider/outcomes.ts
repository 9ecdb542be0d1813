// What can come of a URL, in words.
import type { Explanation } from "../api/routes.d.ts";
import type { Tone } from "../design/tone.ts";

export const OUTCOMES = ["stored", "rejected", "failed", "followed", "skipped", "queued"] as const;

export const OUTCOME_WORDS: Record<Explanation["outcome"], { name: string; meaning: string; tone: Tone }> = {
  stored: { name: "Stored", meaning: "Fetched, and gave an item.", tone: "good" },
  rejected: { name: "Rejected", meaning: "Fetched, but gave no item.", tone: "warning" },
  failed: { name: "Failed", meaning: "Could not be fetched or read.", tone: "bad" },
  followed: { name: "Followed", meaning: "Fetched only for its links.", tone: "info" },
  skipped: { name: "Skipped", meaning: "Left out on purpose.", tone: "neutral" },
  queued: { name: "Queued", meaning: "Waiting for a crawl.", tone: "neutral" },
  unseen: { name: "Never met", meaning: "No crawl has met it.", tone: "neutral" },
};
