// What a simulated site answers on a given day.
import { createHash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Random } from "../generators/random.ts";
import { morningOf, type Site, type Story, stateOn } from "./world.ts";

const PER_LISTING = 5;
const PER_SITEMAP = 6;
const FEED_ENTRIES = 30;
const WORDS =
  "harbour tide ferry market council school garden bridge winter morning report people water street season the of and a in to was that for with".split(
    " ",
  );
const WALL = `<title>Just a moment...</title><h1>Checking your browser before accessing this site</h1>
<p>Verify that you are human by completing the action below. Enable JavaScript and cookies to continue.</p>`;

export const revisionLine = (revision: number) =>
  `This report has been corrected ${revision} times since it first appeared on our pages.`;

/** An hour before the day's crawl. */
const timeOf = (day: number) => new Date(morningOf(day) - 3_600_000).toISOString();

function storyPage(site: Site, story: Story, revision: number): string {
  const random = new Random(site.number * 10_000 + story.id);
  const sentence = () => `The ${Array.from({ length: 16 }, () => random.pick(WORDS)).join(" ")}.`;
  const title = `Report ${story.id} from town ${site.number}`;
  const paragraphs = Array.from({ length: 4 }, () => `${sentence()} ${sentence()}`);
  paragraphs.splice(2, 0, revisionLine(revision));
  const visit = site.hasEtags ? 0 : Math.floor(Math.random() * 1e6);
  return `<!doctype html><html lang="en"><title>${title}</title><nav><a href="/">Home</a></nav>
<article><h1>${title}</h1>${paragraphs.map((text) => `<p>${text}</p>`).join("")}</article>
<aside class="ad"><a href="https://shop.example/${visit}">Offer ${visit}</a></aside><footer>${visit} visitors</footer>`;
}

function indexPage(site: Site, day: number, path: string, origin: string): string | undefined {
  const appeared = site.stories.filter(({ published }) => published <= day);
  const isLive = (story: Story) => stateOn(story, day) !== "removed";
  const newest = appeared.filter(isLive).reverse();
  const number = Number(/\d+/.exec(path)?.[0] ?? 0);
  if (site.kind === "feed") {
    const entry = ({ id, published }: Story) =>
      `<item><title>Report ${id}</title><link>${origin}/a/${id}</link><pubDate>${new Date(timeOf(published)).toUTCString()}</pubDate></item>`;
    return `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>${newest.slice(0, FEED_ENTRIES).map(entry).join("")}</channel></rss>`;
  }
  if (site.kind === "listing") {
    const shown = newest.slice(number * PER_LISTING, (number + 1) * PER_LISTING);
    const older = newest.length > (number + 1) * PER_LISTING ? `<a href="/page/${number + 1}">Older</a>` : "";
    return `<!doctype html><title>News</title><ul>${shown.map(({ id }) => `<li><a href="/a/${id}">Report ${id}</a>`).join("")}</ul>${older}`;
  }
  const part = (index: number) => appeared.slice(index * PER_SITEMAP, (index + 1) * PER_SITEMAP);
  const entry = (tag: string, at: string, modified: number) =>
    `<${tag}><loc>${origin}${at}</loc><lastmod>${timeOf(modified)}</lastmod></${tag}>`;
  if (path.startsWith("/part"))
    return `<urlset>${part(number)
      .filter(isLive)
      .map(({ id, published }) => entry("url", `/a/${id}`, published))
      .join("")}</urlset>`;
  const parts = Array.from({ length: Math.ceil(appeared.length / PER_SITEMAP) }, (_, index) =>
    entry("sitemap", `/part-${index}.xml`, part(index).at(-1)?.published ?? 0),
  );
  return `<sitemapindex>${parts.join("")}</sitemapindex>`;
}

export function answer(site: Site, day: number, request: IncomingMessage, response: ServerResponse): void {
  const path = request.url ?? "/";
  const outage = site.outages.get(day);
  const send = (status: number, body = "") => {
    const etag = site.hasEtags && status === 200 && `"${createHash("sha1").update(body).digest("hex")}"`;
    const type = path.endsWith(".xml") && !outage ? "application/xml" : "text/html";
    if (etag && request.headers["if-none-match"] === etag) response.writeHead(304).end();
    else response.writeHead(status, { "content-type": type, ...(etag && { etag }) }).end(body);
  };
  if (path === "/robots.txt") send(404);
  else if (outage === "reset") request.socket.destroy();
  else if (outage) send(outage === "wall" ? 200 : Number(outage), outage === "wall" ? WALL : "");
  else if (!path.startsWith("/a/")) send(200, indexPage(site, day, path, `http://${request.headers.host}`));
  else {
    const story = site.stories[Number(path.slice(3))] as Story;
    const state = stateOn(story, day);
    if (state === "removed") send(story.removed?.status ?? 404);
    else send(200, storyPage(site, story, state));
  }
}
