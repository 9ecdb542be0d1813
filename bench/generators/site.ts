import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ARTICLES, type Article } from "./content.ts";
import { plainText, render } from "./markup.ts";
import { toolsIn, writeFiles } from "./tools.ts";

export const BASE_URL = "http://site.invalid";

export interface Build {
  articles: Article[];
  tools: string;
  /** An empty folder for the generator's input. */
  source: string;
  output: string;
}

export interface Site {
  name: string;
  kind: "news" | "docs";
  showsAuthor: boolean;
  showsDate: boolean;
  pathOf(article: Article): string;
  generate(build: Build): void | Promise<void>;
}

export const filePerArticle = (articles: Article[], file: (article: Article) => [name: string, text: string]) =>
  Object.fromEntries(articles.map(file));

function truthOf(site: Site) {
  const entries = ARTICLES.map((article) => [
    site.pathOf(article),
    {
      title: article.title,
      author: site.showsAuthor ? article.author : null,
      date: site.showsDate ? article.date : null,
      text: render(article.body, plainText),
      isNew: article.isNew,
    },
  ]);
  return { kind: site.kind, articles: Object.fromEntries(entries) };
}

export const isBuilt = (folder: string, site: Site) => existsSync(join(folder, site.name, "truth.json"));

/** The site is moved into place once it is whole, so an interrupted build is never taken for a finished one. */
export async function buildSite(folder: string, site: Site): Promise<void> {
  const tools = toolsIn(folder);
  const scratch = join(tools, "scratch", site.name);
  const draft = join(scratch, "site");
  rmSync(scratch, { recursive: true, force: true });

  const stages = { before: ARTICLES.filter((article) => !article.isNew), after: ARTICLES };
  for (const [stage, articles] of Object.entries(stages)) {
    const source = join(scratch, stage);
    const output = join(draft, stage);
    for (const path of [source, output]) mkdirSync(path, { recursive: true });
    await site.generate({ articles, tools, source, output });
  }
  writeFiles(draft, { "truth.json": `${JSON.stringify(truthOf(site), null, 2)}\n` });
  renameSync(draft, join(folder, site.name));
  rmSync(scratch, { recursive: true });
}
