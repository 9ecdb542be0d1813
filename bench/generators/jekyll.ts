import { type Article, NEWS_NAME, NEWS_TAGLINE, newsBody, STANDING_PAGES, slugOf } from "./content.ts";
import { markdown, render, withFrontMatter } from "./markup.ts";
import { BASE_URL, filePerArticle, type Site } from "./site.ts";
import { installFromDebian, run, writeFiles } from "./tools.ts";

const CONFIG = {
  title: NEWS_NAME,
  description: NEWS_TAGLINE,
  url: BASE_URL,
  theme: "minima",
  plugins: ["jekyll-feed", "jekyll-seo-tag"],
  future: true,
};

function sourceOf(article: Article): string {
  const { title, author, tags, category } = article;
  const fields = { layout: "post", title, author, tags, category: slugOf(category) };
  return withFrontMatter(fields, render(newsBody(article), markdown));
}

export const JEKYLL_SITE: Site = {
  name: "jekyll-minima",
  kind: "news",
  showsAuthor: true,
  showsDate: true,
  pathOf: ({ category, date, slug }) => `/${slugOf(category)}/${date.replaceAll("-", "/")}/${slug}.html`,
  generate({ articles, source, output }) {
    installFromDebian("jekyll", "jekyll-theme-minima");
    writeFiles(source, {
      "_config.yml": JSON.stringify(CONFIG),
      "index.md": withFrontMatter({ layout: "home" }, ""),
      ...Object.fromEntries(
        STANDING_PAGES.map(({ title, slug, text }) => [
          `${slug}.md`,
          withFrontMatter({ layout: "page", title, permalink: `/${slug}/` }, text),
        ]),
      ),
      ...filePerArticle(articles, (article) => [`_posts/${article.date}-${article.slug}.md`, sourceOf(article)]),
    });
    run("jekyll", ["build", "--destination", output], { cwd: source });
  },
};
