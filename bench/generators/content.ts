import { createWriter, type Writer } from "./grammar.ts";
import { Random } from "./random.ts";
import { AUTHORS, TOPICS } from "./vocabulary.ts";

export type Block =
  | { type: "paragraph" | "heading" | "quote"; text: string }
  | { type: "list"; items: string[] }
  | { type: "table"; header: string[]; rows: string[][] };

export interface Article {
  title: string;
  slug: string;
  author: string;
  /** YYYY-MM-DD */
  date: string;
  category: string;
  docsFolder: string;
  tags: string[];
  body: Block[];
  /** What news sites repeat under the body. It is no part of the true text. */
  boilerplate: Block[];
  comments: { author: string; text: string }[];
  isNew: boolean;
}

const SEED = 20240108;
const ARTICLE_COUNT = 60;
const OLD_COUNT = 48;
const FIRST_DAY = Date.UTC(2024, 0, 8);
const LAST_DAY = Date.UTC(2026, 10, 1);
const DAY_MS = 86_400_000;

export const NEWS_NAME = "The Estuary Courier";
export const NEWS_TAGLINE = "Independent reporting from the coast and the valleys";
export const DOCS_NAME = "Estuary Handbook";
export const DOCS_WELCOME = "Welcome to the handbook. Choose a chapter from the navigation to begin.";

const PLEA =
  "If you value independent local reporting, please sign up for our free weekly newsletter. It brings the best of our stories to your inbox every Friday, and you can unsubscribe at any time.";
const DISCLAIMER =
  "The views of the people quoted in this article are their own and do not necessarily reflect those of the publisher. Figures were correct at the time of writing and may since have changed.";
const SHARED_PARAGRAPH =
  "The district has lost nearly a fifth of its public funding since the boundary changes, and several smaller projects have already been postponed.";

export const STANDING_PAGES = [
  {
    title: "About",
    slug: "about",
    text: "We are a small newsroom owned by its readers. Six reporters cover the towns between the moors and the sea, and our accounts are published in full every year.",
  },
  {
    title: "Contact",
    slug: "contact",
    text: "Write to the editor at 4 Customs Quay, Gullhaven, or call in on any weekday morning. We read every letter and try to answer within a week.",
  },
  {
    title: "Privacy",
    slug: "privacy",
    text: "We keep your address only to send you what you asked for. We never sell personal information, and we will erase yours on request.",
  },
];

export const slugOf = (text: string) => (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");

const paragraph = (text: string): Block => ({ type: "paragraph", text });

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

function writeBody(random: Random, write: Writer, hasSharedParagraph: boolean): Block[] {
  const sentences = () => times(random.between(1, 4), () => write("sentence")).join(" ");
  const sections = times(random.between(4, hasSharedParagraph ? 11 : 12), () => [paragraph(sentences())]);
  const insertMidText = (block: Block) => random.pick(sections.slice(0, -1)).push(block);

  if (hasSharedParagraph) insertMidText(paragraph(SHARED_PARAGRAPH));
  if (random.chance(0.3)) insertMidText({ type: "quote", text: write("sentence") });
  if (random.chance(0.3)) insertMidText({ type: "list", items: times(random.between(3, 5), () => write("item")) });
  if (random.chance(0.15)) {
    const rows = times(3, () => [write("place"), write("number"), write("number")]);
    insertMidText({ type: "table", header: ["Town", "Planned", "Completed"], rows });
  }
  if (random.chance(0.4)) {
    for (const section of random.sample(sections.slice(1), 2))
      section.unshift({ type: "heading", text: write("heading") });
  }
  return sections.flat();
}

function dateOf(random: Random, index: number): string {
  const evenlySpaced = FIRST_DAY + ((LAST_DAY - FIRST_DAY) * index) / (ARTICLE_COUNT - 1);
  const daysEarlier = index === ARTICLE_COUNT - 1 ? 0 : random.between(0, 7);
  return new Date(evenlySpaced - daysEarlier * DAY_MS).toISOString().slice(0, 10);
}

function writeArticles(): Article[] {
  const random = new Random(SEED);
  const subjects = TOPICS.flatMap((topic) =>
    random.sample(topic.things, ARTICLE_COUNT / TOPICS.length).map((subject) => ({ topic, subject })),
  );
  const withDisclaimer = new Set(random.sample(subjects, ARTICLE_COUNT * 0.6).map(({ subject }) => subject));

  return random.sample(subjects, ARTICLE_COUNT).map(({ topic, subject }, index) => {
    const write = createWriter(random, topic, subject);
    const title = write(index % 13 === 4 ? "shortTitle" : "title");
    return {
      title,
      slug: slugOf(title),
      author: random.pick(AUTHORS),
      date: dateOf(random, index),
      category: topic.category,
      docsFolder: topic.docsFolder,
      tags: [...new Set([...random.sample(topic.tags, 2), random.pick(random.pick(TOPICS).tags)])],
      body: writeBody(random, write, index % 10 === 3),
      boilerplate: (withDisclaimer.has(subject) ? [DISCLAIMER, PLEA] : [PLEA]).map(paragraph),
      comments: times(index % 5 === 1 ? random.between(1, 3) : 0, () => ({
        author: `A reader in ${write("place")}`,
        text: write("sentence"),
      })),
      isNew: index >= OLD_COUNT,
    };
  });
}

/** Oldest first. */
export const ARTICLES = writeArticles();

export const newsBody = (article: Article) => [...article.body, ...article.boilerplate];

export const datedPath = ({ date, slug }: Article) => `/${date.replaceAll("-", "/")}/${slug}/`;

export const docsPage = ({ docsFolder, slug }: Article) => `${docsFolder}/${slug}`;
