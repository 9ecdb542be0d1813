import { type Article, NEWS_NAME, newsBody, STANDING_PAGES } from "./content.ts";
import { markdown, render } from "./markup.ts";
import { BASE_URL, filePerArticle, type Site } from "./site.ts";
import { installFromCondaForge, run, writeFiles } from "./tools.ts";

const settingsFor = (theme: string) => `SITENAME = "${NEWS_NAME}"
SITEURL = "${BASE_URL}"
FEED_DOMAIN = SITEURL
THEME = "${theme}"
TIMEZONE = "UTC"
DEFAULT_PAGINATION = 10
`;

const sourceOf = (article: Article) => `Title: ${article.title}
Slug: ${article.slug}
Date: ${article.date} 09:30
Author: ${article.author}
Category: ${article.category}
Tags: ${article.tags.join(", ")}

${render(newsBody(article), markdown)}
`;

export const PELICAN_SITES = ["notmyidea", "simple"].map(
  (theme): Site => ({
    name: `pelican-${theme}`,
    kind: "news",
    showsAuthor: true,
    showsDate: true,
    pathOf: ({ slug }) => `/${slug}.html`,
    generate({ articles, tools, source, output }) {
      // Debian's Pelican comes without notmyidea.
      const pelican = installFromCondaForge(tools, "pelican", "4.11.0", "markdown", "python=3.12");
      writeFiles(source, {
        "pelicanconf.py": settingsFor(theme),
        ...Object.fromEntries(
          STANDING_PAGES.map(({ title, slug, text }) => [`content/pages/${slug}.md`, `Title: ${title}\n\n${text}\n`]),
        ),
        ...filePerArticle(articles, (article) => [`content/${article.slug}.md`, sourceOf(article)]),
      });
      run(pelican, ["content", "--settings", "pelicanconf.py", "--output", output], { cwd: source });
    },
  }),
);
