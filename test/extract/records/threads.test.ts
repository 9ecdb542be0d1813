import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Post } from "../../../src/core/records.ts";
import { threadOf } from "../../../src/extract/records/thread/thread.ts";
import { escapeHtml } from "../../../src/extract/write/clean-html.ts";
import { Page } from "../../../src/html/page.ts";

const THREAD_URL = "https://example.com/viewtopic.php?t=4711";
const PLAIN_URL = "https://example.com/p/4711";

const POSTS = [
  {
    text: "My rear brake squeals whenever it rains, and new pads did not help. What else can I try?",
    author: "Ann",
    date: "2024-03-05T09:15:00",
  },
  {
    text: "Clean the rim with alcohol first. Oil from the road is the usual cause.",
    author: "bob_7",
    date: "2024-03-05T11:40:00",
  },
  { text: "Thanks", author: "Ann", date: "2024-03-06T08:05:00" },
  {
    text: "If it comes back, turn the front of each pad in by a millimetre.",
    author: "Céline",
    date: "2024-03-19T21:30:00",
  },
] as const satisfies Post[];
const [QUESTION, ANSWER, THANKS, LAST] = POSTS;

type Written = { text: string; author: string; date: string };

const shownDate = ({ date }: Written) => date.replace("T", " ").slice(0, -3);
const profileLink = ({ author }: Written) => `<a href="/member.php?u=${author}">${author}</a>`;
const jsonLd = (data: object) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

function documentOf(body: string, head = "", language = "en"): string {
  return `<html lang="${language}"><head><title>Squealing brake</title>${head}</head><body>
    <nav><a href="/">Home</a> <a href="/search">Search</a></nav>
    <main><h1>Squealing brake</h1>${body}</main>
    <footer><p>All that is written here is the opinion of its authors, and not of the club.</p></footer></body></html>`;
}

const read = (body: string, url: string | null = THREAD_URL, head = "", language = "en") =>
  threadOf(new Page(documentOf(body, head, language), url));

const withPanel = (post: Written, stamp = shownDate(post)) => `<div class="entry">
  <dl class="panel"><dt>${profileLink(post)}</dt><dd>Regular</dd><dd>Posts: 31</dd><dd>Joined: 12 May 2019</dd></dl>
  <div class="postbody"><h3><a href="#p1">Re: Squealing brake</a></h3><p class="meta">${stamp}</p>
    <div class="content">${post.text}</div>
    <div class="signature">${post.author} rides a green tandem, and would rather be touring the coast right now.</div>
    <ul class="buttons"><li><a href="/quote">Quote</a></li></ul></div></div>`;
const panels = (posts: readonly Written[]) => posts.map((post) => withPanel(post)).join("");

const asComment = (post: Written, replies = "") => `<li class="comment"><div class="by">${profileLink(post)}
  <time datetime="${post.date}">a while ago</time></div><div class="comment-body"><p>${post.text}</p></div>${replies}</li>`;
const comments = (posts: readonly Written[]) => `<ol>${posts.map((post) => asComment(post)).join("")}</ol>`;

const LAYOUTS: Record<string, (posts: readonly Written[]) => string> = {
  "user panels, signatures and buttons": panels,
  "a list of comments": comments,
  "a table without classes": (posts) =>
    `<table>${posts.map((post) => `<tr><td>By ${profileLink(post)} on ${shownDate(post)}</td></tr><tr><td>${post.text}</td></tr>`).join("")}</table>`,
  "generated class names": (posts) =>
    posts
      .map(
        (
          post,
        ) => `<div class="xq"><div class="zk"><img src="/a.png" alt="${post.author}"><span class="wv">${post.author}</span>
          <span class="jj">${shownDate(post)}</span></div><div class="kp"><p>${post.text}</p></div></div>`,
      )
      .join(""),
  "a byline below each text, with no wrapper": (posts) =>
    `<div>${posts.map((post) => `<div class="said">${post.text}</div><div class="by">${profileLink(post)} ${shownDate(post)}</div>`).join("")}</div>`,
  "a byline in the text's own element": (posts) =>
    posts
      .map(
        (post) => `<div class="row">${profileLink(post)} says: <small>${shownDate(post)}</small><br>${post.text}</div>`,
      )
      .join(""),
  "the name above the text and the date below, in one cell": (posts) =>
    `<table>${posts.map((post) => `<tr><td>${profileLink(post)}<p>${post.text}</p><small>${shownDate(post)}</small></td></tr>`).join("")}</table>`,
  "replies inside the post that they answer": (posts) =>
    posts.reduceRight((replies, post) => `<ol>${asComment(post, replies)}</ol>`, ""),
  "nested replies whose texts have no element": (posts) =>
    posts.reduceRight(
      (replies, post) =>
        `<div class="reply"><header>${profileLink(post)} ${shownDate(post)}</header><p>${post.text}</p>${replies}</div>`,
      "",
    ),
};

describe("the posts that a page shows", () => {
  test.each(Object.entries(LAYOUTS))("are read from %s", (_name, layout) => {
    expect(read(layout(POSTS))).toEqual({
      type: "thread",
      posts: POSTS,
      has_more: false,
      provenance: { posts: "page", has_more: "page" },
    });
  });

  test("are all there, whatever their number and their lengths", () => {
    const words = fc.array(fc.constantFrom(..."chain wheel spoke the is loose tight my and rusty saddle".split(" ")), {
      minLength: 1,
      maxLength: 80,
      size: "max",
    });
    const replies = fc.array(fc.tuple(words, fc.constantFrom("Ann", "bob_7", "Céline")), {
      minLength: 1,
      maxLength: 8,
    });
    fc.assert(
      fc.property(fc.constantFrom(...Object.keys(LAYOUTS)), replies, (name, drawn) => {
        const later = drawn.map(([text, author], at) => ({
          text: text.join(" "),
          author,
          date: `2024-04-1${at}T10:00:00`,
        }));
        const posts = [QUESTION, ...later];
        expect(read(LAYOUTS[name]?.(posts) ?? "")?.posts).toEqual(posts);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  test("may be a single one, above a list of similar threads", () => {
    const similar = ["Which pads are best in the wet?", "A rim that has worn through", "Brake cable keeps fraying"].map(
      (title, at) =>
        `<li><a href="/viewtopic.php?t=${at}">${title}</a> ${profileLink(LAST)} <span>2023-01-0${at + 1} 10:00</span></li>`,
    );
    expect(read(`${withPanel(QUESTION)}<ul>${similar.join("")}</ul>`)?.posts).toEqual([QUESTION]);
  });

  const question = `<div class="ask"><div class="wording"><p>${QUESTION.text}</p></div>
    <div class="asker">asked ${shownDate(QUESTION)} ${profileLink(QUESTION)}</div></div>`;

  test.each([1, 3])("begin with a question that is laid out differently, above %i answers", (count) => {
    expect(read(question + comments(POSTS.slice(1, 1 + count)))?.posts).toEqual(POSTS.slice(0, 1 + count));
  });

  test("include the comments under an answer, in their place", () => {
    const answer = (post: Written, under = "") => `<div class="answer"><div class="cell">
      <div class="post-text"><p>${post.text}</p></div><div class="card">${shownDate(post)} ${profileLink(post)}</div></div>${under}</div>`;
    expect(read(answer(QUESTION) + answer(ANSWER, comments([THANKS])) + answer(LAST))?.posts).toEqual(POSTS);
  });

  test("do not begin with a notice, or with the header that repeats the first byline", () => {
    const header = `<div>Started by ${profileLink(QUESTION)} <span>${shownDate(QUESTION)}</span></div>
      <div class="plea">This board is paid for by its members. Please give what you can spare.</div>`;
    expect(read(header + panels(POSTS))?.posts).toEqual(POSTS);
  });

  test("keep quotations, lists and code, and lose the note of an edit", () => {
    const text = `<blockquote><cite>Ann wrote on 5 March 2024:</cite><p>What else can I try?</p></blockquote>
      <p>Two things:</p><ul><li>Sand them</li><li>Wash them</li></ul><pre>torque = 6</pre>
      <span>Edited <time>7 March 2024</time> by bob_7</span>`;
    expect(read(panels([QUESTION, { ...ANSWER, text }, LAST]))?.posts[1]).toEqual({
      ...ANSWER,
      text: "Ann wrote on 5 March 2024:\n\nWhat else can I try?\n\nTwo things:\n\nSand them\nWash them\n\ntorque = 6",
    });
  });

  test("include one whose wrapper is named for its votes or its edit", () => {
    expect(read(comments(POSTS).replace('class="comment"', 'class="comment edited vote-up"'))?.posts).toEqual(POSTS);
  });

  test("are found without a forum's address", () => {
    for (const url of [PLAIN_URL, null]) expect(read(panels(POSTS), url)?.posts).toEqual(POSTS);
  });

  test("may be a thousand, or nested deeply", () => {
    const many = Array.from({ length: 1000 }, (_, at) => ({ ...ANSWER, text: `${ANSWER.text} ${at.toString(36)}x` }));
    expect(read(comments(many))?.posts).toEqual(many);
    const chain = many.slice(0, 200);
    expect(read(LAYOUTS["replies inside the post that they answer"]?.(chain) ?? "")?.posts).toEqual(chain);
  });
});

describe("a post's date", () => {
  const datesOf = (language: string, ...stamps: string[]) => {
    const body = stamps.map((stamp, at) => withPanel(at === 0 ? QUESTION : ANSWER, stamp)).join("");
    return read(body, THREAD_URL, "", language)?.posts.map(({ date }) => date);
  };

  test.each([
    ["de", ["5. März 2024, 09:15", "06.03.24 10:00"], ["2024-03-05T09:15:00", "2024-03-06T10:00:00"]],
    [
      "zh",
      ["发表于 2024-3-5 09:15", '<span title="2024-3-6 10:00">3 天前</span>'],
      ["2024-03-05T09:15:00", "2024-03-06T10:00:00"],
    ],
    ["ru", ["5 марта 2024", "6 марта 2024"], ["2024-03-05", "2024-03-06"]],
    ["en", ["Mar 5, '24", '<span data-time="1709719200">today</span>'], ["2024-03-05", "2024-03-06T10:00:00Z"]],
    ["en", ["04/03/2024", "25/03/2024"], ["2024-03-04", "2024-03-25"]],
    ["en", ["04/03/2024", "05/03/2024"], ["2024-03-04", "2024-03-05"]],
    ["en", ["04/03/2024", "04/05/2024"], ["2024-04-03", "2024-04-05"]],
    ["fr", ["04/03/2024", "04/03/2024"], ["2024-03-04", "2024-03-04"]],
  ])("is read in %s from %j", (language, stamps, dates) => {
    expect(datesOf(language, ...stamps)).toEqual(dates);
  });

  test.each([
    ["3 days ago", "Yesterday, 10:00"],
    ["Tuesday 5th March", "Wednesday 6th March"],
    ["04/03/2024", "04/03/2024"],
  ])("is unknown for %s, and is never the day of joining", (...stamps) => {
    expect(datesOf("en", ...stamps)).toEqual([null, null]);
  });
});

describe("markup", () => {
  const declared = ({ text, author, date }: Written) => ({
    text,
    author: { "@type": "Person", name: author },
    datePublished: date,
  });
  const posting = ([first, ...rest]: readonly Written[], more = {}) =>
    jsonLd({
      "@type": "DiscussionForumPosting",
      ...(first && declared(first)),
      comment: rest.map((post) => ({ "@type": "Comment", ...declared(post) })),
      ...more,
    });
  const cut = POSTS.map((post) => ({ ...post, text: `${post.text.slice(0, 55)}...` }));

  test("gives the posts of a page that shows none", () => {
    expect(read("", PLAIN_URL, posting(POSTS))).toMatchObject({ posts: POSTS, provenance: { posts: "json-ld" } });
  });

  test("gives a question's answers once each, with the comments under them", () => {
    const accepted = { "@type": "Answer", ...declared(ANSWER), comment: declared(THANKS) };
    const mainEntity = {
      "@type": "Question",
      ...declared(QUESTION),
      acceptedAnswer: accepted,
      suggestedAnswer: [accepted, declared(LAST)],
    };
    expect(read("", PLAIN_URL, jsonLd({ "@type": "QAPage", mainEntity }))?.posts).toEqual(POSTS);
  });

  test.each([
    ["only the first post", [QUESTION]],
    ["some of the posts", [QUESTION, LAST]],
    ["cut texts", cut],
  ])("with %s loses to the page", (_name, posts) => {
    expect(read(panels(POSTS), PLAIN_URL, posting(posts))).toMatchObject({
      posts: POSTS,
      provenance: { posts: "page" },
    });
  });

  test("with cut texts gives nothing alone", () => {
    expect(read("", PLAIN_URL, posting(cut))).toBeUndefined();
  });

  test("dates the posts that show only their age", () => {
    const body = POSTS.map((post) => withPanel(post, "2 days ago")).join("");
    expect(read(body, PLAIN_URL, posting(POSTS))?.posts).toEqual(POSTS);
  });

  test("that counts more replies than there are marks the thread as going on", () => {
    expect(read("", PLAIN_URL, posting([QUESTION], { commentCount: 1 }))?.has_more).toBe(true);
    expect(read("", PLAIN_URL, posting(POSTS, { commentCount: 3 }))?.has_more).toBe(false);
  });

  test("of several topics is a list", () => {
    const topics = POSTS.map((post, at) => posting([post], { headline: `Topic number ${at}` }));
    expect(read("", PLAIN_URL, topics.join(""))).toBeUndefined();
  });

  test.each([
    [[0, 1, 2, 3, 4], false],
    [[0, 1, 2, 3, 4, 5], true],
  ])("in Discourse's JSON is read without its notes, and the ids %j tell whether more follow", (stream, hasMore) => {
    const posts = POSTS.map(({ text, author, date }, id) => ({
      id,
      post_type: 1,
      cooked: `<p>${text}</p>`,
      username: author,
      created_at: date,
    }));
    const note = { id: 4, post_type: 3, cooked: "<p>This topic was closed.</p>" };
    const data = JSON.stringify({ topic_47: JSON.stringify({ post_stream: { posts: [...posts, note], stream } }) });
    const body = `<div data-preloaded="${escapeHtml(data).replaceAll('"', "&quot;")}"></div>`;
    expect(read(body, "https://example.com/t/squealing-brake/47")).toMatchObject({ posts: POSTS, has_more: hasMore });
  });
});

describe("has_more", () => {
  const link = (page: number, thread = 4711) => `<a href="/viewtopic.php?t=${thread}&page=${page}">${page}</a>`;
  const pager = (inside: string) => `<div class="pagination">${inside}</div>`;

  test.each([
    ["a link to the next page", '<a rel="next" href="?t=4711&page=2">Next</a>', true],
    ["a link to the next thread", '<a rel="next" href="?t=4712">Next</a>', false],
    ["replies that a click loads", "<button>Show 5 more comments</button>", true],
    ["replies nested too deeply to read", `${"<div>".repeat(600)}Same here.`, true],
    ["the first of three pages", pager(`<b>1</b>${link(2)}${link(3)}`), true],
    ["the last of three pages", pager(`${link(1)}${link(2)}<b>3</b>`), false],
    ["the last of many pages", pager(`${link(1)} … ${link(8)}<b>9</b>`), false],
    ["another thread's pages", pager(link(1, 815) + link(2, 815)), false],
  ])("with %s", (_name, html, hasMore) => {
    expect(read(panels(POSTS) + html)).toMatchObject({ posts: POSTS, has_more: hasMore });
  });
});

describe("there is no thread in", () => {
  const story = `<article><p class="byline">By <a href="/author/dana">Dana Reed</a>, 4 March 2024</p><div class="post-content">
    <p>The council voted on Monday to build a cycle lane along the river, after ten years of argument about its cost.</p>
    <p>Work is to begin in the autumn, and the towpath will be closed to walkers for about six months while it lasts.</p>
    <p>Shopkeepers on the quay say that they were never asked, and that they will lose their only loading bay.</p></div></article>`;
  const topics = (kind: string) =>
    POSTS.map(
      (
        post,
        at,
      ) => `<div class="${kind}"><h3><a href="/viewtopic.php?t=${at}">${["Brakes", "Rims", "Tours", "Chat"][at]}</a></h3>
        <div class="excerpt">${post.text}</div><div>${profileLink(post)} ${shownDate(post)}</div></div>`,
    ).join("");

  test.each([
    ["an article with comments", story + comments(POSTS), "https://example.com/2024/03/cycle-lane", ""],
    ["a forum's blog", story + comments(POSTS), "https://forum.example.com/blog/cycle-lane", ""],
    ["a story that is filed under a topic", story + comments(POSTS), "https://example.com/topic/cycling/lane", ""],
    ["a story in a section named community", story, "https://example.com/community/cycle-lane", ""],
    [
      "a story with a topic's number",
      story + comments(POSTS),
      "https://example.com/topic/12/lane",
      jsonLd({ "@type": "NewsArticle" }),
    ],
    ["a live blog", comments(POSTS.toReversed()), "https://example.com/live/vote", ""],
    ["a declared live blog", comments(POSTS), PLAIN_URL, jsonLd({ "@type": "LiveBlogPosting" })],
    ["a product's reviews", comments(POSTS).replaceAll('"comment"', '"review"'), "https://example.com/pads", ""],
    ["a forum's index", topics("board"), "https://forum.example.com/", ""],
    [
      "a list of topics under a description",
      `<div class="about">Ask here about anything that stops a bicycle, from rod brakes to discs.</div>${topics("topic")}`,
      "https://example.com/forum/brakes/",
      "",
    ],
    [
      "a thread's address that asks for a login",
      "<p>You must be logged in to read this part of the board.</p>",
      THREAD_URL,
      "",
    ],
  ])("%s", (_name, body, url, head) => {
    expect(read(body, url, head)).toBeUndefined();
  });
});
