import type { Reply } from "../../net/reply.ts";
import type { RequestResult } from "../../store/frontier.ts";

/** What the store keeps of a reply: its status, and what a later request needs to be conditional. */
export function replyFacts({ status, headers }: Reply): NonNullable<RequestResult["reply"]> {
  // The date has whole seconds, so a page that has only just changed may change again under the same one.
  const hasJustChanged = Date.parse(headers.date ?? "") - Date.parse(headers["last-modified"] ?? "") < 1000;
  return { status, etag: headers.etag, lastModified: hasJustChanged ? undefined : headers["last-modified"] };
}
