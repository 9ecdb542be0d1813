// Makes one list of the posts that a page shows and those that it declares.
import type { Origin } from "../../../core/article.ts";
import type { Post } from "../../../core/records.ts";
import { ELLIPSIS, essence } from "../../words.ts";
import type { DeclaredThread } from "./declared-posts.ts";
import { countsOf, type Outline } from "./outline.ts";

/** Markup may cut a text short, so posts are matched by how they begin. */
const OPENING_LETTERS = 40;
/** Data and page differ a little in what they print of a quotation or a link. */
const MIN_DECLARED_SHARE = 0.8;
const ENDING_CHARS = 60;

/** A post's first letters are nearly always within this many characters. */
const OPENING_CHARS = 120;

function openingOf({ text }: Post): string {
  const letters = essence(text.slice(0, OPENING_CHARS));
  return (letters.length > OPENING_LETTERS ? letters : essence(text)).slice(0, OPENING_LETTERS);
}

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

/** A page may show "3 days ago" where its markup has the date. Markup is also surer of a name, unless it gives an id. */
function completed(shown: readonly Post[], declared: readonly Post[], { pieces }: Outline): Post[] {
  const openings = shown.map(openingOf);
  const declaredOpenings = declared.map(openingOf);
  const shownCounts = countsOf(openings);
  const declaredCounts = countsOf(declaredOpenings);
  const twins = new Map(declaredOpenings.map((opening, at) => [opening, declared[at]]));
  const visible = new Set<string | null>(pieces.map(({ text }) => text));
  return shown.map((post, at) => {
    const opening = openings[at] as string;
    const twin = twins.get(opening);
    if (!twin || shownCounts.get(opening) !== 1 || declaredCounts.get(opening) !== 1) return post;
    const author = visible.has(twin.author) ? twin.author : (post.author ?? twin.author);
    return { text: post.text, author, date: post.date ?? twin.date };
  });
}

const dayOf = ({ date }: Post) => date?.slice(0, "YYYY-MM-DD".length);

/** The declared opening post, if the page shows its text and yet no shown post has it. */
function missedOpening(shown: readonly Post[], opening: Post | undefined, { pieces }: Outline): Post[] {
  const [first] = shown;
  if (!opening || !first || seemsCut(opening)) return [];
  const letters = essence(opening.text);
  const ends = [letters.slice(0, OPENING_LETTERS), letters.slice(-OPENING_LETTERS)];
  const hasSameAuthor = first.author === opening.author;
  // The first reply may quote the opening post.
  const mayBeSameAuthor = hasSameAuthor || first.author === null || opening.author === null;
  const hasItsText = ends.some((end) => essence(first.text).includes(end));
  const isFirst = (mayBeSameAuthor && hasItsText) || (hasSameAuthor && dayOf(first) === dayOf(opening));
  if (isFirst || shown.some((post) => openingOf(post) === openingOf(opening))) return [];
  const visible = essence(pieces.map(({ node, text }) => (node ? text : "")).join(""));
  return ends.every((end) => visible.includes(end)) ? [opening] : [];
}

/** Some programs declare the opening post again as the first comment. */
function distinctPosts({ posts }: DeclaredThread): Post[] {
  const written = withoutRepeats(posts).filter(({ text }) => text !== "");
  const [opening, next] = written;
  const isRepeated = opening && next && openingOf(opening) === openingOf(next) && dayOf(opening) === dayOf(next);
  return isRepeated ? written.slice(1) : written;
}

/** Markup often holds only the first post, or cut texts. It wins only with more posts and about as much text. */
export function fullerOf(
  shown: readonly Post[],
  declared: DeclaredThread | undefined,
  outline: Outline,
): { posts: Post[]; origin: Origin } {
  if (!declared) return { posts: [...shown], origin: "page" };
  const posts = distinctPosts(declared);
  const merged = [...missedOpening(shown, posts[0], outline), ...completed(shown, posts, outline)];
  const areExcerpts = posts.filter(seemsCut).length > posts.length / 2;
  const isFuller = posts.length > merged.length && charsOf(posts) >= MIN_DECLARED_SHARE * charsOf(shown);
  return isFuller && !areExcerpts ? { posts, origin: declared.origin } : { posts: merged, origin: "page" };
}
