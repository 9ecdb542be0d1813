import type { Command } from "commander";
import type { BrowserStatus, ShotOptions } from "../../app/pages/background-browser/control.ts";
import { type CommonFlags, jsonFlag, projectFlag, sessionFlag, wholeNumber } from "../options.ts";
import { minuteOf, report } from "../terminal.ts";

const app = () => import("../../app/pages/background-browser/control.ts");

function statusLines(status: BrowserStatus): string[] {
  return [
    status.running
      ? `The background browser is running as process ${status.pid}, since ${minuteOf(status.started_at)} UTC.`
      : "The background browser is not running.",
  ];
}

export function addBrowser(program: Command): void {
  const browser = program
    .command("browser")
    .description("keep a browser running in the background, for quick screenshots");
  const command = (name: string, description: string) =>
    browser.command(name).description(description).addOption(jsonFlag());
  command("start", "start it, unless it is running").action(async (flags: CommonFlags) =>
    report(flags, await (await app()).startBrowser(flags), statusLines),
  );
  command("stop", "stop it").action(async (flags: CommonFlags) =>
    report(flags, await (await app()).stopBrowser(flags), statusLines),
  );
  command("restart", "stop it and start it").action(async (flags: CommonFlags) => {
    const { startBrowser, stopBrowser } = await app();
    await stopBrowser(flags);
    report(flags, await startBrowser(flags), statusLines);
  });
  command("status", "say whether it is running").action(async (flags: CommonFlags) =>
    report(flags, await (await app()).browserStatus(flags), statusLines),
  );
  command("shot", "save a picture of a page")
    .argument("<url>", "the page")
    .option("-o, --output <file>", "where to save it (default: page.png in the host's analysis folder)")
    .option("--screens <count>", "how many screens it shows; 0 is all", wholeNumber(0), 2)
    .addOption(sessionFlag())
    .addOption(projectFlag())
    .action(async (url: string, flags: CommonFlags & ShotOptions) =>
      report(flags, await (await app()).takeShot(url, flags), ({ path }) => [`screenshot: ${path}`]),
    );
}
