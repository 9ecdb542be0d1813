// Makes one list of the posts that a page shows and those that it declares.
import type { Origin } from "../../../core/article.ts";
import type { Post } from "../../../core/records.ts";
import { ELLIPSIS, essence } from "../../words.ts";
import type { DeclaredThread } from "./declared-posts.ts";
import type { Outline } from "./outline.ts";

/** Markup may cut a text short, so posts are matched by how they begin. */
const OPENING_LETTERS = 40;
/** Data and page differ a little in what they print of a quotation or a link. */
const MIN_DECLARED_SHARE = 0.8;
const ENDING_CHARS = 60;

const openingOf = ({ text }: Post) => essence(text).slice(0, OPENING_LETTERS);
const charsOf = (posts: readonly Post[]) => posts.reduce((chars, { text }) => chars + text.length, 0);
const seemsCut = ({ text }: Post) => ELLIPSIS.test(text.slice(-ENDING_CHARS));

/** A best answer is often shown twice, once as an excerpt. The longer text stays, in the later one's place if both are whole. */
export function withoutRepeats(posts: readonly Post[]): Post[] {
  const keys = posts.map((post, at) =>
    post.date && post.text ? `${post.author}\n${post.date}\n${openingOf(post)}` : at,
  );
  const fullest = new Map<string | number, Post>();
  const isRepeat = (shorter: Post, longer: Post) => seemsCut(shorter) || shorter.text === longer.text;
  for (const [at, post] of posts.entries()) {
    const key = keys[at] as string | number;
    if (post.text.length >= (fullest.get(key)?.text.length ?? 0)) fullest.set(key, post);
  }
  return posts.filter((post, at) => {
    const twin = fullest.get(keys[at] as string | number) as Post;
    return twin === post || !isRepeat(post, twin);
  });
}

/** A page may show "3 days ago" where its markup has the date. */
function completed(shown: readonly Post[], declared: readonly Post[]): Post[] {
  const byOpening = new Map<string, Post | undefined>();
  for (const post of declared) byOpening.set(openingOf(post), byOpening.has(openingOf(post)) ? undefined : post);
  const openings = shown.map(openingOf);
  const seen = new Set<string>();
  for (const opening of openings) {
    if (seen.has(opening)) byOpening.delete(opening);
    seen.add(opening);
  }
  return shown.map((post, at) => {
    const twin = byOpening.get(openings[at] as string);
    return { text: post.text, author: post.author ?? twin?.author ?? null, date: post.date ?? twin?.date ?? null };
  });
}

/** The declared opening post, if the page shows its text and yet no shown post has it. */
function missedOpening(shown: readonly Post[], [opening]: readonly Post[], { pieces }: Outline): Post[] {
  if (!opening?.text || seemsCut(opening)) return [];
  const letters = essence(opening.text);
  const probes = [letters.slice(0, OPENING_LETTERS), letters.slice(-OPENING_LETTERS)];
  const first = essence(shown[0]?.text ?? "");
  const isFirst =
    probes.some((probe) => first.includes(probe)) &&
    (shown[0]?.author ?? opening.author) === (opening.author ?? shown[0]?.author);
  const isAmongShown =
    isFirst ||
    shown.some((post) => openingOf(post) === probes[0]) ||
    (opening.date !== null &&
      opening.date.slice(0, 10) === shown[0]?.date?.slice(0, 10) &&
      opening.author === shown[0].author);
  if (isAmongShown) return [];
  const visible = essence(pieces.map(({ node, text }) => (node ? text : "")).join(""));
  return probes.every((probe) => visible.includes(probe)) ? [opening] : [];
}

/** Markup often holds only the first post, or cut texts. It wins only with more posts and no less text. */
export function fullerOf(
  shown: readonly Post[],
  declared: DeclaredThread | undefined,
  outline: Outline,
): { posts: Post[]; origin: Origin } {
  if (!declared) return { posts: [...shown], origin: "page" };
  const posts = withoutRepeats(declared.posts).filter(({ text }) => text !== "");
  const merged = [...missedOpening(shown, declared.posts, outline), ...completed(shown, posts)];
  const areExcerpts = posts.filter(seemsCut).length > posts.length / 2;
  const hasMorePosts = posts.length > merged.length || shown.length === 0;
  const isFuller = hasMorePosts && !areExcerpts && charsOf(posts) >= MIN_DECLARED_SHARE * charsOf(shown);
  return isFuller ? { posts, origin: declared.origin } : { posts: merged, origin: "page" };
}
