import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { article, articleSite, html, links, prose, reply, serve } from "../helpers/server.ts";
import { ROOT, spiderFor } from "../helpers/workspace.ts";
import { withPlugin } from "./helpers.ts";

const withExample = (file) => withPlugin({}, { plugins: [join(ROOT, "examples/plugins", file)] });

const sphinxPage = (title) => `<div class="sphinxsidebar">${links("/a/tides.html")}</div>
<div class="body" role="main"><h1>${title}<a class="headerlink" href="#top">¶</a></h1>
<p>${prose(title).join("<p>")}<h2>Use<a class="headerlink" href="#use">¶</a></h2><pre>import tides</pre></div>`;

test("sphinx.mjs reads Sphinx's pages, drops its indexes, and leaves other pages alone", async () => {
  const site = await serve({
    "/": links("/a/tides.html", "/a/genindex.html", "/a/news"),
    "/a/tides.html": sphinxPage("The tides module"),
    "/a/genindex.html": sphinxPage("Index"),
    "/a/news": article("ferries"),
  });
  const space = await withExample("sphinx.mjs");
  await space.crawl(spiderFor(site, { EXTRACTOR_ORDER: ["sphinx", "learned"] }));
  const items = (await space.items()).sort((a, b) => a.url.localeCompare(b.url));
  expect(items).toMatchObject([
    { source: "learned", metadata: expect.not.objectContaining({ reading_minutes: 1 }) },
    { source: "sphinx", title: "The tides module", metadata: { reading_minutes: 1 } },
  ]);
  expect(items[1].metadata.markdown).toMatch(/## Use\n\n```\nimport tides\n```$/);
});

test("oauth.mjs renews its token when that expires, and gives it to one site only", async () => {
  const forms = [];
  const login = await serve({
    async "/token"(request, response, hit) {
      forms.push(await text(request));
      // The first token is about to expire as it is given.
      response.end(JSON.stringify({ access_token: `token${hit}`, expires_in: hit === 1 ? 1 : 3600 }));
    },
  });
  const guarded = (page) => (request, response) =>
    (request.headers.authorization === "Bearer token2" ? html(page) : reply(401))(request, response);
  const site = await serve(Object.fromEntries(Object.entries(articleSite(3)).map(([at, page]) => [at, guarded(page)])));
  const other = await serve(articleSite(1));
  vi.stubEnv("OAUTH_SITE", site.url);
  vi.stubEnv("OAUTH_TOKEN_URL", `${login.url}/token`);
  vi.stubEnv("OAUTH_CLIENT_ID", "crawler");
  vi.stubEnv("OAUTH_CLIENT_SECRET", "invented");
  onTestFinished(() => {
    vi.unstubAllEnvs();
  });
  const space = await withExample("oauth.mjs");
  expect(await space.crawl(spiderFor(site, {}, { start_urls: [site.url, other.url] }))).toMatchObject({ items: 4 });
  expect(forms).toEqual(Array(2).fill("grant_type=client_credentials&client_id=crawler&client_secret=invented"));
  expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});
