// A small site with a part for each example spider: news, a script-built app, an endless list and a shop.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { openMarket } from "./market.ts";
import { PRODUCTS, STORIES, type Story } from "./stories.ts";

const LOOPBACK = "127.0.0.1";
const SITE_NAME = "Harbour Gazette";
const STORIES_PER_PAGE = 3;

function page(title: string, main: string): string {
  return `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>${title} | ${SITE_NAME}</title><meta property="og:site_name" content="${SITE_NAME}"></head>
<body>
<nav><a href="/">${SITE_NAME}</a> <a href="/login">Log in</a></nav>
<main>${main}</main>
<footer><p>Everything on this site is invented, for trying scrapai.</p></footer>
</body>
</html>`;
}

function articleHtml({ title, author, date, paragraphs }: Story): string {
  return `<article>
<h1 class="article-title">${title}</h1>
<p class="byline">By <span class="author">${author}</span>, <time datetime="${date}">${date.slice(0, 10)}</time></p>
<div class="article-body">${paragraphs.map((text) => `<p>${text}</p>`).join("\n")}</div>
</article>`;
}

const linkList = (links: [href: string, text: string][]) =>
  `<ul>${links.map(([href, text]) => `<li><a href="${href}">${text}</a></li>`).join("")}</ul>`;
const storyLinks = (stories: Story[], folder: string) =>
  linkList(stories.map(({ slug, title }) => [`${folder}/${slug}`, title]));
const scriptString = (text: string) => JSON.stringify(text).replaceAll("<", "\\u003c");
const filledByScript = (html: string) =>
  `<div id="app"></div><script>setTimeout(() => { app.innerHTML = ${scriptString(html)}; }, 50);</script>`;

function endlessList(): string {
  const batches = STORIES.map((story) =>
    scriptString(`<div style="height: 120vh">${storyLinks([story], "/articles")}</div>`),
  );
  return `<div id="list"></div><script>
const batches = [${batches.join(", ")}];
const more = () => list.insertAdjacentHTML("beforeend", batches.shift() ?? "");
addEventListener("scroll", more);
more();
</script>`;
}

function pages(): Map<string, string> {
  const [latest, older] = [STORIES.slice(STORIES_PER_PAGE), STORIES.slice(0, STORIES_PER_PAGE)];
  return new Map([
    ["/", page("Latest news", `<h1>Latest news</h1>${storyLinks(latest, "/articles")}<a href="/page/2">Older</a>`)],
    ["/page/2", page("Older news", `<h1>Older news</h1>${storyLinks(older, "/articles")}`)],
    ["/login", page("Log in", '<form><label>Name <input name="name"></label><button>Log in</button></form>')],
    ["/app/", page("App", filledByScript(`<article>${storyLinks(STORIES, "/app/articles")}</article>`))],
    ["/latest/", page("Everything", endlessList())],
    ["/shop/", page("Shop", linkList(PRODUCTS.map(({ slug, name }) => [`/shop/products/${slug}`, name])))],
    ...STORIES.flatMap((story): [string, string][] => [
      [`/articles/${story.slug}`, page(story.title, articleHtml(story))],
      [`/app/articles/${story.slug}`, page("App", filledByScript(articleHtml(story)))],
    ]),
    ...PRODUCTS.map(({ slug, name, price, features }): [string, string] => [
      `/shop/products/${slug}`,
      page(
        name,
        `<h1>${name}</h1><p class="price">${price}</p><ul class="features"><li>${features.join("</li><li>")}</li></ul>`,
      ),
    ]),
  ]);
}

/** Serves the site on loopback. Port 0 is any free one. */
export async function listenForDemo(port: number) {
  const site = pages();
  const market = openMarket(page);
  const server = createServer((request, response) => {
    const path = request.url?.split("?")[0] ?? "";
    const reply = market(request.method, path);
    if (reply) {
      response.writeHead(reply.status, { "content-type": `${reply.type}; charset=utf-8` }).end(reply.body);
      return;
    }
    const html = site.get(path);
    response
      .writeHead(html ? 200 : 404, { "content-type": "text/html; charset=utf-8" })
      .end(html ?? page("Not found", "<h1>Not found</h1>"));
  });
  await once(server.listen(port, LOOPBACK), "listening");
  return { server, address: { host: LOOPBACK, port: (server.address() as AddressInfo).port } };
}
