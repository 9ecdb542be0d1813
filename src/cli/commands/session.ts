import type { Command } from "commander";
import { ConfigError, checkSession, listSessions, logIn, removeSession, type SessionRow } from "../../app/index.ts";
import { ask } from "../confirm.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, proxyFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { minuteOf, plural, report, table } from "../terminal.ts";

interface Flags extends CommonFlags {
  proxyType?: string;
  headless?: boolean;
  signal?: string;
}

const contents = ({ cookies, hosts }: SessionRow) => `${plural(cookies, "cookie")} for ${hosts.join(", ")}`;

async function waitForEnter(): Promise<void> {
  if ((await ask("Log in in the browser's window, then press Enter here.")) !== undefined) return;
  throw new ConfigError({ problem: "standard input ended before Enter was pressed", fix: "Run this in a terminal." });
}

async function login(name: string, url: string, flags: Flags): Promise<void> {
  const { headless, proxyType } = flags;
  const log = createLog({ logLevel: "info" });
  for await (const event of logIn(runtime(), { name, url, headless, proxyType }, { log })) {
    if (event.step === "open" && !headless) await waitForEnter();
    if (event.step === "saved")
      report(flags, event.session, (row) => [
        `Saved ${contents(row)} in ${row.path}`,
        `Use it with "SESSION": "${name}" in a spider's settings.`,
      ]);
  }
}

async function check(name: string, url: string | undefined, flags: Flags): Promise<void> {
  const input = { name, url, loggedOutText: flags.signal, proxyType: flags.proxyType };
  const row = await checkSession(runtime(), input, { log: createLog({ logLevel: "info" }) });
  report(flags, row, () => [`"${name}" ${url ? "works" : "has not expired"}: ${contents(row)}`]);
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
    .action(check);
  command("list", "list the saved logins").action(async (flags: Flags) =>
    report(flags, await listSessions(runtime(), {}), (rows) =>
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
      report(flags, await removeSession(runtime(), { name }), () => [`Removed the login "${name}".`]);
    });
}
