// Reads a page of a forum's thread as its posts.
import type { Origin } from "../../../core/article.ts";
import type { Post, ThreadRecord } from "../../../core/records.ts";
import type { Page } from "../../../html/page.ts";
import { type DeclaredThread, discourseThread, markedThread } from "./declared-posts.ts";
import { hasLaterPage, hasUnreadReplies } from "./later-posts.ts";
import { fullerOf, withoutRepeats } from "./merging.ts";
import { outlineOf } from "./outline.ts";
import { shownPosts } from "./shown-posts.ts";
import { forumSignOf } from "./signs.ts";

/** A post that is only a picture has no text, and is left out. */
function recordOf(all: readonly Post[], origin: Origin, hasMore: boolean): ThreadRecord | undefined {
  const posts = all.filter(({ text }) => text !== "");
  if (posts.length === 0) return undefined;
  return { type: "thread", posts, has_more: hasMore, provenance: { posts: origin, has_more: origin } };
}

const countsMore = (declared: DeclaredThread | undefined, posts: readonly Post[]) =>
  (declared?.count ?? 0) > posts.length;

export function threadOf(page: Page): ThreadRecord | undefined {
  const sign = forumSignOf(page);
  if (!sign) return undefined;
  // Discourse draws its page from this JSON, so the page has nothing more.
  const preloaded = discourseThread(page);
  if (preloaded) return recordOf(preloaded.posts, preloaded.origin, countsMore(preloaded, preloaded.posts));
  const outline = outlineOf(page);
  const declared = sign === "declared" ? markedThread(page) : undefined;
  const { posts, origin } = fullerOf(withoutRepeats(shownPosts(page, outline, sign)), declared, outline);
  // On the last of several pages, the markup still counts the posts of them all.
  const hasLaterPosts = hasLaterPage(page, outline) ?? countsMore(declared, posts);
  return recordOf(posts, origin, hasLaterPosts || hasUnreadReplies(outline));
}
