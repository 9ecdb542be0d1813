import { DOCS_NAME, DOCS_WELCOME, docsPage } from "./content.ts";
import { render, restructuredText, underlined } from "./markup.ts";
import { BASE_URL, filePerArticle, type Site } from "./site.ts";
import { installFromDebian, run, writeFiles } from "./tools.ts";
import { TOPICS } from "./vocabulary.ts";

const settingsFor = (theme: string) => `project = "${DOCS_NAME}"
copyright = "2026, Estuary Press"
html_theme = "${theme}"
html_baseurl = "${BASE_URL}/"
`;

const contents = (entries: string[]) =>
  `.. toctree::\n   :glob:\n   :titlesonly:\n\n${entries.map((entry) => `   ${entry}\n`).join("")}`;

const page = (title: string, body: string) => `${underlined(title, "=")}\n\n${body}\n`;

export const SPHINX_SITES = ["alabaster", "classic"].map(
  (theme): Site => ({
    name: `sphinx-${theme}`,
    kind: "docs",
    showsAuthor: false,
    showsDate: false,
    pathOf: (article) => `/${docsPage(article)}.html`,
    generate({ articles, source, output }) {
      installFromDebian("python3-sphinx");
      const chapters = TOPICS.map(({ docsFolder }) => `${docsFolder}/index`);
      writeFiles(source, {
        "conf.py": settingsFor(theme),
        "index.rst": page(DOCS_NAME, `${DOCS_WELCOME}\n\n${contents(chapters)}`),
        ...Object.fromEntries(
          TOPICS.map(({ docsFolder, category }) => [`${docsFolder}/index.rst`, page(category, contents(["*"]))]),
        ),
        ...filePerArticle(articles, (article) => [
          `${docsPage(article)}.rst`,
          page(article.title, render(article.body, restructuredText)),
        ]),
      });
      run("sphinx-build", ["-W", "-b", "html", "-d", ".doctrees", ".", output], { cwd: source });
    },
  }),
);
