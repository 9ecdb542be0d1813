// A browser that stays open between commands, for quick screenshots.
import { join } from "node:path";
import { z } from "zod";
import { ScrapaiError } from "../../../core/errors.ts";
import { httpUrl } from "../../../spider/values.ts";
import { bytes, projectInput } from "../../runtime/inputs.ts";
import { readLogin } from "../../runtime/login-files.ts";
import { useCase } from "../../runtime/use-case.ts";
import { analysisFolder } from "../../runtime/workspace.ts";
import { screensInput, sessionInput } from "../inputs.ts";
import { ask, type Daemon, launch, runningDaemon, type ShotRequest, stopDaemon } from "./client.ts";

const status = {
  input: z.object({}),
  output: z.discriminatedUnion("running", [
    z.object({ running: z.literal(false) }),
    z.object({ running: z.literal(true), pid: z.int(), started_at: z.string() }),
  ]),
};

export type BrowserStatus = z.output<typeof status.output>;

const statusOf = (daemon: Daemon | undefined): BrowserStatus =>
  daemon ? { running: true, pid: daemon.pid, started_at: daemon.started_at } : { running: false };

export const browserStatus = useCase(status, async (runtime) => statusOf(await runningDaemon(runtime)));

export const startBrowser = useCase(status, async (runtime) =>
  statusOf((await runningDaemon(runtime)) ?? (await launch(runtime))),
);

export const stopBrowser = useCase(status, async (runtime) => {
  await stopDaemon(runtime);
  return statusOf(undefined);
});

const shot = {
  input: z.object({ url: httpUrl, screens: screensInput, session: sessionInput, project: projectInput }),
  output: z.object({
    url: z.string().describe("After redirects."),
    png: bytes,
    usual_path: z.string().describe("Where such a picture is usually saved."),
  }),
};

export const takeShot = useCase(shot, async (runtime, { url, screens, session, project }) => {
  const usual_path = join(analysisFolder(url, { runtime, project }), "page.png");
  const login = session === undefined ? undefined : readLogin(session, runtime);
  const daemon = await runningDaemon(runtime);
  if (!daemon)
    throw new ScrapaiError(
      "browser_not_running",
      'the background browser is not running. Start it with "scrapai browser start".',
    );
  const answer = await ask(daemon, "/shot", { url, screens, login } satisfies ShotRequest);
  return { url: answer.url ?? url, png: Buffer.from(answer.png ?? "", "base64"), usual_path };
});
