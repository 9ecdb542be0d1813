import type { Command } from "commander";
import type { SessionOptions, SessionRow } from "../../app/pages/sessions.ts";
import { ConfigError } from "../../core/errors.ts";
import { ask } from "../confirm.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, proxyFlag } from "../options.ts";
import { minuteOf, plural, report, table } from "../terminal.ts";

const app = () => import("../../app/pages/sessions.ts");

type Flags = CommonFlags & SessionOptions;

const contents = ({ cookies, hosts }: SessionRow) => `${plural(cookies, "cookie")} for ${hosts.join(", ")}`;

async function login(name: string, url: string, flags: Flags & { headless?: boolean }): Promise<void> {
  async function whenDone() {
    if (flags.headless || (await ask("Log in in the browser's window, then press Enter here.")) !== undefined) return;
    throw new ConfigError({ problem: "standard input ended before Enter was pressed", fix: "Run this in a terminal." });
  }
  const row = await (await app()).logIn(name, url, flags, whenDone, createLog({ logLevel: "info" }));
  report(flags, row, () => [
    `Saved ${contents(row)} in ${row.path}`,
    `Use it with "SESSION": "${name}" in a spider's settings.`,
  ]);
}

export function addSession(program: Command): void {
  const session = program.command("session").description("save logins that you make by hand, for spiders to use");
  const command = (name: string, description: string) =>
    session.command(name).description(description).addOption(jsonFlag());
  command("login", "open a browser for you to log in, and save the login")
    .argument("<name>", "what to save it as")
    .argument("<url>", "the site's login page")
    .option("--headless", "show no window, for a link that logs in by itself")
    .addOption(proxyFlag())
    .action(login);
  command("check", "fail if a login no longer works")
    .argument("<name>", "the login's name")
    .argument("[url]", "a page that needs it; without one, only the cookies' dates are checked")
    .option("--signal <text>", "text that the page shows when logged out")
    .addOption(proxyFlag())
    .action(async (name: string, url: string | undefined, flags: Flags) =>
      report(flags, await (await app()).checkSession(name, url, flags, createLog({ logLevel: "info" })), (row) => [
        `"${name}" ${url ? "works" : "has not expired"}: ${contents(row)}`,
      ]),
    );
  command("list", "list the saved logins").action(async (flags: Flags) =>
    report(flags, (await app()).listSessions(flags), (rows) =>
      rows.length === 0
        ? ["No login is saved."]
        : table([
            ["name", "saved (UTC)", "holds"],
            ...rows.map((row) => [row.name, minuteOf(row.saved_at), contents(row)]),
          ]),
    ),
  );
  command("remove", "delete a saved login")
    .argument("<name>", "the login's name")
    .action(async (name: string, flags: Flags) => {
      (await app()).removeSession(name, flags);
      report(flags, { name, removed: true }, () => [`Removed the login "${name}".`]);
    });
}
