// The posts that a page carries as data: in schema.org's markup, or as Discourse's JSON.
import type { Origin } from "../../../core/article.ts";
import type { Post } from "../../../core/records.ts";
import { readBlocks } from "../../../html/blocks.ts";
import { Page } from "../../../html/page.ts";
import { asHtml, preloadedTopic } from "../../embedded.ts";
import { findDate } from "../../metadata/date-text/find-date.ts";
import { type Thing, textAt, thingsAt } from "../../metadata/markup/thing.ts";
import { thingsOf } from "../../metadata/markup/things.ts";
import { writeText } from "../../write/text.ts";

export interface DeclaredThread {
  posts: Post[];
  origin: Origin;
  /** How many posts the data says there are from the first of these on. 0 if it does not say. */
  count: number;
}

const OPENING_TYPE = /^(?:DiscussionForumPosting|Question)$/;
const REPLY_PROPERTIES = ["acceptedAnswer", "suggestedAnswer", "comment"];
const TEXT_PROPERTIES = ["text", "articleBody", "commentText"];
/** Discourse's other types are notes such as "This topic was closed". */
const WRITTEN_POST_TYPES: unknown[] = [undefined, 1, 2];

const textOfHtml = (html: unknown) => writeText(new Page(asHtml(html)).blocks);
const dateIn = (value: unknown) => (typeof value === "string" ? (findDate(value) ?? null) : null);

export function discourseThread(page: Page): DeclaredThread | undefined {
  const topic = preloadedTopic(page);
  if (!topic?.posts.length) return undefined;
  const posts = topic.posts
    .filter(({ post_type }) => WRITTEN_POST_TYPES.includes(post_type))
    .map(({ cooked, username, created_at }) => ({
      text: textOfHtml(cooked),
      author: typeof username === "string" ? username : null,
      date: dateIn(created_at),
    }));
  const lastAt = topic.ids.indexOf(topic.posts.at(-1)?.id);
  const later = lastAt < 0 ? 0 : topic.ids.length - 1 - lastAt;
  return { posts, origin: "script", count: posts.length + later };
}

function postOf(thing: Thing): Post {
  const [body] = TEXT_PROPERTIES.flatMap((property) => thing.statements(property));
  const shown = body?.element?.attribs.content === undefined ? body?.element : undefined;
  const author = textAt(thing, "author", "creator");
  return {
    text: shown ? writeText(readBlocks(shown)) : textOfHtml(body?.value),
    // An author who has no name is given by the address of a profile.
    author: author === undefined || /^https?:/.test(author) ? null : author,
    date: dateIn(textAt(thing, "datePublished", "dateCreated")),
  };
}

/** Each post and then its replies. Replies may refer to each other in a circle, so a post is followed only once. */
function withReplies(openings: readonly Thing[]): Post[] {
  const posts = new Map<string, Post>();
  const pending = openings.toReversed();
  for (let thing = pending.pop(); thing; thing = pending.pop()) {
    const post = postOf(thing);
    const key = JSON.stringify(post);
    if (posts.has(key)) continue;
    posts.set(key, post);
    const replies = REPLY_PROPERTIES.flatMap((property) => thingsAt(thing, property));
    for (const reply of replies.reverse()) pending.push(reply);
  }
  return [...posts.values()];
}

function countsReplies(counter: Thing): boolean {
  const kinds = [
    textAt(counter, "interactionType") ?? "",
    ...thingsAt(counter, "interactionType").flatMap(({ types }) => types),
  ];
  return kinds.some((kind) => /(?:Comment|Reply)Action$/.test(kind));
}

/** Some programs count the opening post among the interactions, so nothing is added to that number. */
function postCountOf(opening: Thing): number {
  const replies = Number(textAt(opening, "answerCount", "commentCount"));
  if (replies > 0) return replies + 1;
  const counter = thingsAt(opening, "interactionStatistic").find(countsReplies);
  return Number(counter && textAt(counter, "userInteractionCount")) || 0;
}

/** Some programs declare each post as a posting of its own. Postings with different titles are a list of topics. */
export function markedThread(page: Page): DeclaredThread | undefined {
  const openings = thingsOf(page, OPENING_TYPE);
  const titles = openings.flatMap((thing) => textAt(thing, "headline", "name")?.replace(/^\w{2,3}: /, "") ?? []);
  // A page may say it all twice, in two syntaxes.
  const origins = [...new Set(openings.map(({ origin }) => origin))];
  if (new Set(titles).size > origins.length) return undefined;
  const threads = origins.map((origin) => {
    const own = openings.filter((thing) => thing.origin === origin);
    return { posts: withReplies(own), origin, count: postCountOf(own[0] as Thing) };
  });
  return threads.sort((a, b) => b.posts.length - a.posts.length)[0];
}
