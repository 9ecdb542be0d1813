import { cpSync } from "node:fs";
import { join } from "node:path";
import { type Article, DOCS_NAME, DOCS_WELCOME, docsPage } from "./content.ts";
import { docsMarkdown } from "./markup.ts";
import { filePerArticle, type Site } from "./site.ts";
import { installFromNpm, writeFiles } from "./tools.ts";
import { TOPICS } from "./vocabulary.ts";

const ASSETS = ["docsify.min.js", "themes/core.min.css"];

const SHELL = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${DOCS_NAME}</title>
    <link rel="stylesheet" href="/assets/themes/core.min.css">
  </head>
  <body>
    <div id="app"></div>
    <script>
      window.$docsify = { name: "${DOCS_NAME}", loadSidebar: true, alias: { "/.*/_sidebar.md": "/_sidebar.md" } };
    </script>
    <script src="/assets/docsify.min.js"></script>
  </body>
</html>
`;

const sidebarOf = (articles: Article[]) =>
  TOPICS.flatMap(({ category }) => [
    `- ${category}\n`,
    ...articles
      .filter((article) => article.category === category)
      .map((article) => `  - [${article.title}](/${docsPage(article)}.md)\n`),
  ]).join("");

export const DOCSIFY_SITE: Site = {
  name: "docsify-core",
  kind: "docs",
  showsAuthor: false,
  showsDate: false,
  pathOf: (article) => `/#/${docsPage(article)}`,
  generate({ articles, tools, output }) {
    const modules = installFromNpm(tools, "docsify", { docsify: "5.0.0" });
    for (const asset of ASSETS) cpSync(join(modules, "docsify/dist", asset), join(output, "assets", asset));
    writeFiles(output, {
      "index.html": SHELL,
      "README.md": `# ${DOCS_NAME}\n\n${DOCS_WELCOME}\n`,
      "_sidebar.md": sidebarOf(articles),
      ...filePerArticle(articles, (article) => [`${docsPage(article)}.md`, docsMarkdown(article)]),
    });
  },
};
