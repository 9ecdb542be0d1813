import { expect, test } from "vitest";
import { extract } from "../../src/index.ts";
import { article } from "../helpers/server.ts";

const linked = (node) =>
  `<script type="application/ld+json">${JSON.stringify({ "@type": "NewsArticle", ...node })}</script>`;

async function run({ head = "", byline = "", after = "", url = "https://example.com/news/bridges", lang = "en" }) {
  const page = article("bridges", { head, after })
    .replace("</h1>", `</h1>${byline}`)
    .replace("<html>", `<html lang="${lang}">`);
  return (await extract(page, { url })).article;
}

test.each([
  [
    { head: linked({ datePublished: "2024-03-05T08:00:00+01:00", dateModified: "2025-01-01" }) },
    "2024-03-05T08:00:00+01:00",
    "json-ld",
  ],
  [
    { head: '<meta property="article:published_time" content="2024-03-05">', byline: "<p>Updated 9 May 2025</p>" },
    "2024-03-05",
    "meta",
  ],
  [{ byline: '<span itemprop="datePublished" content="2024-03-05">Tuesday</span>' }, "2024-03-05", "microdata"],
  [{ byline: "<p>By Ann Lee | March 5, 2024</p>" }, "2024-03-05", "page"],
  [{ byline: '<p class="date">05.03.24</p>', lang: "de" }, "2024-03-05", "page"],
  [{ byline: '<p class="date">05/03/2024</p>', url: "https://example.co.uk/news/bridges" }, "2024-03-05", "page"],
  [{ url: "https://example.com/2024/03/05/bridges" }, "2024-03-05", "url"],
  [{ after: "© 2019-2025 The Paper" }, null, null],
  [
    {
      byline: "<p>The first bridge here was opened on 5 March 1924, and it carried the mail coach for many years.</p>",
    },
    null,
    null,
  ],
])("the date of %j is %s, from %s", async (parts, date, origin) => {
  const { published_date, metadata } = await run(parts);
  expect([published_date, metadata.provenance.published_date]).toEqual([date, origin]);
});

test.each([
  [
    { head: linked({ author: [{ name: "Ann Lee" }, { name: "Bo Chen" }, { name: "Ann Lee" }] }) },
    "Ann Lee, Bo Chen",
    "json-ld",
  ],
  [{ byline: '<p class="byline">By Ann Lee, Senior Reporter, The Paper</p>' }, "Ann Lee", "page"],
  [{ byline: "<p>Von Jörg Müller und Eva Kern</p>", lang: "de" }, "Jörg Müller, Eva Kern", "page"],
  [
    {
      head: linked({ author: { "@type": "Organization", name: "The Paper" }, publisher: { name: "The Paper" } }),
      byline: '<a rel="author" href="/ann">Ann Lee</a>',
    },
    "Ann Lee",
    "page",
  ],
  [{ head: '<meta property="article:author" content="https://social.example/ann">' }, null, null],
  [{ head: '<meta name="author" content="The Paper"><meta property="og:site_name" content="The Paper">' }, null, null],
])("the author of %j is %s, from %s", async (parts, name, origin) => {
  const { author, metadata } = await run(parts);
  expect([author, metadata.provenance.author]).toEqual([name, origin]);
});

test("the canonical URL and the publisher's claim about access are recorded, and reject nothing", async () => {
  const { metadata } = await run({
    head: `<link rel="canonical" href="/b">${linked({ isAccessibleForFree: "False" })}`,
  });
  expect(metadata).toMatchObject({
    canonical_url: "https://example.com/b",
    accessible_for_free: false,
    provenance: { title: "page" },
  });
});

test.each([
  [
    "en",
    "Der Ausschuss hat am Dienstag über die Brücke gesprochen, und es wurde sehr spät, weil sich so viele zu Wort melden wollten und nicht jeder mit dem Plan zufrieden war.",
    "de",
  ],
  [
    "",
    "Le comité a parlé du pont mardi, et la réunion a duré très longtemps parce que beaucoup de gens voulaient prendre la parole sur ce qui les attend dans la ville.",
    "fr",
  ],
  ["", "委員会は火曜日に橋について話し合い、多くの人が発言を求めたため、会議は夜遅くまで続きました。".repeat(3), "ja"],
  [
    "pt-BR",
    "A comissão falou sobre a ponte na terça-feira, e a reunião durou muito porque muitas pessoas queriam falar sobre o que a cidade pode esperar.",
    "pt",
  ],
])("a page that declares %j and says %j is in %s", async (lang, text, language) => {
  const { article } = await extract(`<html lang="${lang}"><h1>Headline</h1><p>${text}</p>`);
  expect(article.metadata.language).toBe(language);
});
