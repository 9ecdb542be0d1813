import { DOCS_NAME, DOCS_WELCOME, docsPage } from "./content.ts";
import { docsMarkdown } from "./markup.ts";
import { BASE_URL, filePerArticle, type Site } from "./site.ts";
import { installFromDebian, run, writeFiles } from "./tools.ts";

/** The options switch off what each theme would fetch from a CDN. */
const THEMES = [
  { name: "mkdocs", highlightjs: false },
  { name: "readthedocs", highlightjs: false },
  { name: "material", font: false },
];

export const MKDOCS_SITES = THEMES.map(
  (theme): Site => ({
    name: `mkdocs-${theme.name}`,
    kind: "docs",
    showsAuthor: false,
    showsDate: false,
    pathOf: (article) => `/${docsPage(article)}/`,
    generate({ articles, source, output }) {
      installFromDebian("mkdocs", "mkdocs-material");
      writeFiles(source, {
        "mkdocs.yml": JSON.stringify({ site_name: DOCS_NAME, site_url: `${BASE_URL}/`, theme }),
        "docs/index.md": `# ${DOCS_NAME}\n\n${DOCS_WELCOME}\n`,
        ...filePerArticle(articles, (article) => [`docs/${docsPage(article)}.md`, docsMarkdown(article)]),
      });
      run("mkdocs", ["build", "--site-dir", output], { cwd: source });
    },
  }),
);
