import type { Command } from "commander";
import {
  type BrowserStatus,
  browserStatus,
  PAGE_DEFAULTS,
  startBrowser,
  stopBrowser,
  takeShot,
  writeWholeFile,
} from "../../app/index.ts";
import { type CommonFlags, jsonFlag, projectFlag, sessionFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { minuteOf, report } from "../terminal.ts";

interface ShotFlags extends CommonFlags {
  output?: string;
  screens: number;
  session?: string;
}

function statusLines(status: BrowserStatus): string[] {
  return [
    status.running
      ? `The background browser is running as process ${status.pid}, since ${minuteOf(status.started_at)} UTC.`
      : "The background browser is not running.",
  ];
}

async function saveShot(address: string, flags: ShotFlags): Promise<void> {
  const { screens, session, project } = flags;
  const { url, png, usual_path } = await takeShot(runtime(), { url: address, screens, session, project });
  const path = flags.output ?? usual_path;
  await writeWholeFile(path, [png]);
  report(flags, { url, path }, () => [`screenshot: ${path}`]);
}

export function addBrowser(program: Command): void {
  const browser = program
    .command("browser")
    .description("keep a browser running in the background, for quick screenshots");
  const command = (name: string, description: string) =>
    browser.command(name).description(description).addOption(jsonFlag());
  command("start", "start it, unless it is running").action(async (flags: CommonFlags) =>
    report(flags, await startBrowser(runtime(), {}), statusLines),
  );
  command("stop", "stop it").action(async (flags: CommonFlags) =>
    report(flags, await stopBrowser(runtime(), {}), statusLines),
  );
  command("restart", "stop it and start it").action(async (flags: CommonFlags) => {
    await stopBrowser(runtime(), {});
    report(flags, await startBrowser(runtime(), {}), statusLines);
  });
  command("status", "say whether it is running").action(async (flags: CommonFlags) =>
    report(flags, await browserStatus(runtime(), {}), statusLines),
  );
  command("shot", "save a picture of a page")
    .argument("<url>", "the page")
    .option("-o, --output <file>", "where to save it (default: page.png in the host's analysis folder)")
    .option("--screens <count>", "how many screens it shows; 0 is all", wholeNumber(0), PAGE_DEFAULTS.screens)
    .addOption(sessionFlag())
    .addOption(projectFlag())
    .action(saveShot);
}
