import { parseArgs } from "node:util";
import { DOCSIFY_SITE } from "./docsify.ts";
import { HEXO_SITE } from "./hexo.ts";
import { HUGO_SITE } from "./hugo.ts";
import { JEKYLL_SITE } from "./jekyll.ts";
import { MKDOCS_SITES } from "./mkdocs.ts";
import { PELICAN_SITES } from "./pelican.ts";
import { buildSite, isBuilt } from "./site.ts";
import { SPHINX_SITES } from "./sphinx.ts";
import { serveWordPress, WORDPRESS_SITES } from "./wordpress.ts";

const SITES = [
  ...WORDPRESS_SITES,
  HUGO_SITE,
  DOCSIFY_SITE,
  ...PELICAN_SITES,
  ...MKDOCS_SITES,
  ...SPHINX_SITES,
  JEKYLL_SITE,
  HEXO_SITE,
];

const USAGE = `Usage: main.js FOLDER [NAME...]
       main.js FOLDER --serve-wordpress THEME
A NAME is a generator or a site: ${SITES.map((site) => site.name).join(", ")}`;

const sitesNamed = (name: string) => SITES.filter((site) => site.name === name || site.name.startsWith(`${name}-`));

async function build(folder: string, names: string[]): Promise<void> {
  for (const site of names.length > 0 ? names.flatMap(sitesNamed) : SITES) {
    if (isBuilt(folder, site)) {
      console.log(`${site.name}: already built`);
      continue;
    }
    try {
      await buildSite(folder, site);
      console.log(`${site.name}: built`);
    } catch (error) {
      console.error(`${site.name}: ${error}`);
      process.exitCode = 1;
    }
  }
}

async function serve(folder: string, theme: string): Promise<void> {
  const { url, stop } = await serveWordPress(folder, theme);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, stop);
  console.log(url);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "serve-wordpress": { type: "string" } },
});
const [folder, ...names] = positionals;
const theme = values["serve-wordpress"];

if (!folder || names.some((name) => sitesNamed(name).length === 0)) {
  console.error(USAGE);
  process.exitCode = 2;
} else if (theme) {
  await serve(folder, theme);
} else {
  await build(folder, names);
}
