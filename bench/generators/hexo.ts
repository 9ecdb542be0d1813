import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Article, datedPath, NEWS_NAME, NEWS_TAGLINE, newsBody, STANDING_PAGES } from "./content.ts";
import { markdown, render, withFrontMatter } from "./markup.ts";
import { BASE_URL, filePerArticle, type Site } from "./site.ts";
import { installFromNpm, run, writeFiles } from "./tools.ts";

const PACKAGES = {
  hexo: "8.1.2",
  "hexo-generator-archive": "2.0.0",
  "hexo-generator-category": "2.0.0",
  "hexo-generator-index": "4.0.0",
  "hexo-generator-tag": "2.0.0",
  "hexo-renderer-ejs": "2.0.0",
  "hexo-renderer-marked": "7.0.1",
  "hexo-renderer-stylus": "3.0.1",
  "hexo-theme-landscape": "1.1.0",
};

const CONFIG = {
  title: NEWS_NAME,
  subtitle: NEWS_TAGLINE,
  author: NEWS_NAME,
  url: BASE_URL,
  theme: "landscape",
  updated_option: "date",
  theme_config: { menu: Object.fromEntries(STANDING_PAGES.map(({ title, slug }) => [title, `/${slug}/`])) },
};

function sourceOf(article: Article): string {
  const { title, date, tags, category } = article;
  const fields = { title, date: `${date} 09:30:00`, tags, categories: [category] };
  return withFrontMatter(fields, render(newsBody(article), markdown));
}

export const HEXO_SITE: Site = {
  name: "hexo-landscape",
  kind: "news",
  showsAuthor: false,
  showsDate: true,
  pathOf: datedPath,
  generate({ articles, tools, source, output }) {
    const modules = installFromNpm(tools, "hexo", PACKAGES);
    symlinkSync(modules, join(source, "node_modules"));
    writeFiles(source, {
      "package.json": JSON.stringify({ hexo: { version: PACKAGES.hexo }, dependencies: PACKAGES }),
      "_config.yml": JSON.stringify(CONFIG),
      ...Object.fromEntries(
        STANDING_PAGES.map(({ title, slug, text }) => [
          `source/${slug}/index.md`,
          withFrontMatter({ title, date: articles[0]?.date }, text),
        ]),
      ),
      ...filePerArticle(articles, (article) => [`source/_posts/${article.slug}.md`, sourceOf(article)]),
    });
    run(join(modules, ".bin/hexo"), ["generate", "--bail"], { cwd: source });
    cpSync(join(source, "public"), output, { recursive: true });
  },
};
