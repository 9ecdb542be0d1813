import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ARTICLES, type Article, datedPath, NEWS_NAME, NEWS_TAGLINE, newsBody, STANDING_PAGES } from "./content.ts";
import { type Daemon, startDaemon } from "./daemon.ts";
import { gutenberg, render } from "./markup.ts";
import { mirror } from "./mirror.ts";
import type { Site } from "./site.ts";
import { installFromDebian, run, toolsIn, writeFiles } from "./tools.ts";

export interface LiveSite {
  url: string;
  /** Does what an editor would, by one of the actions of `php/edit.php`. */
  edit(action: string, subject: string): void;
  stop(): Promise<void>;
}

export const THEMES = ["twentytwentyone", "twentytwentytwo", "twentytwentythree"];
const NOT_MIRRORED = /^\/(wp-json\/|xmlrpc\.php|wp-comments-post\.php)/;

/** The compiler does not copy these into dist. */
const phpFile = (name: string) => fileURLToPath(new URL(`../../generators/php/${name}`, import.meta.url));

/** Debian's own copy reads its settings from /etc, so a private one is used. */
function installWordPress(tools: string): string {
  const themes = THEMES.map((theme) => `wordpress-theme-${theme}`);
  installFromDebian("wordpress", ...themes, "php-cli", "php-mysql", "php-xml", "php-mbstring", "mariadb-server");
  const root = join(tools, "wordpress");
  mkdirSync(root, { recursive: true });
  run("cp", ["--recursive", "--dereference", "--no-clobber", "/usr/share/wordpress/.", root]);
  copyFileSync(phpFile("wp-config.php"), join(root, "wp-config.php"));
  return root;
}

async function startDatabase(folder: string, socket: string): Promise<Daemon> {
  const common = ["--no-defaults", `--datadir=${join(folder, "database")}`, "--innodb-log-file-size=8M"];
  run("mariadb-install-db", [...common, "--auth-root-authentication-method=normal", "--skip-test-db"]);
  writeFiles(folder, { "init.sql": "CREATE DATABASE wordpress;\n" });
  const options = [
    `--user=${userInfo().username}`,
    `--socket=${socket}`,
    `--init-file=${join(folder, "init.sql")}`,
    "--skip-networking",
    "--innodb-flush-log-at-trx-commit=0",
  ];
  return startDaemon("/usr/sbin/mariadbd", [...common, ...options], /ready for connections/);
}

const contentOf = (articles: Article[]) => ({
  name: NEWS_NAME,
  tagline: NEWS_TAGLINE,
  pages: STANDING_PAGES,
  articles: articles.map((article) => ({ ...article, html: render(newsBody(article), gutenberg) })),
});

async function startWordPress(tools: string, theme: string, articles: Article[]): Promise<LiveSite> {
  if (!THEMES.includes(theme)) throw new Error(`Unknown theme "${theme}". Choose from: ${THEMES.join(", ")}`);
  const root = installWordPress(tools);
  // Not under the tools folder, as the path of a socket may only be about 100 bytes long.
  const state = mkdtempSync(join(tmpdir(), "scrapai-wordpress-"));
  const env = { DATABASE_SOCKET: join(state, "database.sock"), THEME: theme };
  const daemons: Daemon[] = [];

  async function stop() {
    await Promise.all(daemons.map((daemon) => daemon.stop()));
    rmSync(state, { recursive: true, force: true });
  }

  try {
    daemons.push(await startDatabase(state, env.DATABASE_SOCKET));
    const serverArgs = ["-q", "-S", "127.0.0.1:0", "-t", root, phpFile("router.php")];
    const server = await startDaemon("php", serverArgs, /http:\/\/[\d.]+:\d+(?=\))/, env);
    daemons.push(server);
    const url = server.announcement;
    writeFiles(state, { "content.json": JSON.stringify(contentOf(articles)) });
    run("php", [phpFile("populate.php"), root, join(state, "content.json")], { env: { ...env, SITE_URL: url } });
    const edit = (action: string, subject: string) =>
      void run("php", [phpFile("edit.php"), root, action, subject], { env: { ...env, SITE_URL: url } });
    return { url, edit, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Serves all the articles from a database of its own, which `stop` deletes. */
export const serveWordPress = (folder: string, theme: string): Promise<LiveSite> =>
  startWordPress(toolsIn(folder), theme, ARTICLES);

export const WORDPRESS_SITES = THEMES.map(
  (theme): Site => ({
    name: `wordpress-${theme}`,
    kind: "news",
    showsAuthor: true,
    showsDate: true,
    pathOf: datedPath,
    async generate({ articles, tools, output }) {
      const { url, stop } = await startWordPress(tools, theme, articles);
      try {
        await mirror(url, output, NOT_MIRRORED);
      } finally {
        await stop();
      }
    },
  }),
);
