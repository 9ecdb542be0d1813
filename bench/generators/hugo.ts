import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Article, NEWS_NAME, newsBody, STANDING_PAGES, slugOf } from "./content.ts";
import { markdown, render, withFrontMatter } from "./markup.ts";
import { BASE_URL, filePerArticle, type Site } from "./site.ts";
import { installFromCondaForge, run, writeFiles } from "./tools.ts";
import { TOPICS } from "./vocabulary.ts";

const MENU = [...TOPICS.map((topic) => topic.category), "Authors", "Tags", ...STANDING_PAGES.map((page) => page.title)];

const CONFIG = {
  baseURL: `${BASE_URL}/`,
  title: NEWS_NAME,
  theme: "skeleton",
  buildFuture: true,
  enableRobotsTXT: true,
  taxonomies: { tag: "tags", author: "authors" },
  menus: { main: MENU.map((name, index) => ({ name, pageRef: `/${slugOf(name)}`, weight: index + 1 })) },
};

/** The skeleton does not paginate, so the site brings lists of its own that use Hugo's built-in pager. */
const paginatedList = (pages: string) => `{{ define "main" }}
  <h1>{{ .Title }}</h1>
  {{ range (.Paginate (${pages})).Pages }}
    <section>
      <h2><a href="{{ .RelPermalink }}">{{ .LinkTitle }}</a></h2>
      {{ .Summary }}
    </section>
  {{ end }}
  {{ partial "pagination.html" . }}
{{ end }}
`;

const pageOf = ({ category, slug }: Article) => `${slugOf(category)}/${slug}`;

function sourceOf(article: Article): string {
  const { title, date, tags, author } = article;
  const fields = { title, date: `${date}T09:30:00Z`, tags, authors: [author] };
  return withFrontMatter(fields, render(newsBody(article), markdown));
}

export const HUGO_SITE: Site = {
  name: "hugo-skeleton",
  kind: "news",
  showsAuthor: false,
  showsDate: true,
  pathOf: (article) => `/${pageOf(article)}/`,
  generate({ articles, tools, source, output }) {
    // Debian 12's Hugo is too old: its skeleton has only empty templates.
    const hugo = installFromCondaForge(tools, "hugo", "0.162.1");
    run(hugo, ["new", "theme", CONFIG.theme], { cwd: source });
    rmSync(join(source, "themes", CONFIG.theme, "content"), { recursive: true });
    writeFiles(source, {
      "hugo.json": JSON.stringify(CONFIG),
      "layouts/home.html": paginatedList('where site.RegularPages "Section" "ne" ""'),
      "layouts/section.html": paginatedList(".Pages"),
      ...Object.fromEntries([
        ...TOPICS.map(({ category }) => [
          `content/${slugOf(category)}/_index.md`,
          withFrontMatter({ title: category }, ""),
        ]),
        ...STANDING_PAGES.map(({ title, slug, text }) => [
          `content/${slug}.md`,
          withFrontMatter({ title, date: articles[0]?.date }, text),
        ]),
      ]),
      ...filePerArticle(articles, (article) => [`content/${pageOf(article)}.md`, sourceOf(article)]),
    });
    run(hugo, ["--destination", output], { cwd: source });
  },
};
