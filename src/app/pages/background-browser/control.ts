import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { ScrapaiError } from "../../../core/errors.ts";
import { packageFile } from "../../../core/package-files.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import type { Login } from "../../../net/login.ts";
import { httpUrl } from "../../../spider/values.ts";
import { checked } from "../../runtime/check.ts";
import { readLogin } from "../../runtime/login-files.ts";
import { analysisFolder, type InProject } from "../../runtime/workspace.ts";
import type { Secrets } from "./socket.ts";

export interface ShotRequest {
  url: string;
  screens: number;
  login: Login | undefined;
}

export type BrowserStatus = { running: false } | { running: true; pid: number; started_at: string };

/** A browser that an earlier release started has no secrets. */
interface Daemon extends Partial<Secrets> {
  pid: number;
  started_at: string;
  socket: string;
}

type Answer = { error?: { code: string; message: string }; url?: string; png?: string; proof?: string };

const recordPath = (options: InProject) => join(options.runtime.dataFolder, "browser.json");
const statusOf = (daemon: Daemon | undefined): BrowserStatus =>
  daemon ? { running: true, pid: daemon.pid, started_at: daemon.started_at } : { running: false };

function unlessFailed(answer: Answer): Answer {
  if (answer.error) throw new ScrapaiError(answer.error.code, answer.error.message);
  return answer;
}

async function ask({ socket, token = "" }: Daemon, path: string, body: object = {}): Promise<Answer> {
  const headers = { authorization: token };
  const [response] = await once(
    request({ socketPath: socket, path, method: "POST", headers, agent: false }).end(JSON.stringify(body)),
    "response",
  ).catch(() => {
    throw new ScrapaiError("browser_crashed", 'the background browser does not answer. Run "scrapai browser restart".');
  });
  return unlessFailed((await json(response)) as Answer);
}

/** A record may outlive its process, so only an answer with the right proof counts. */
async function runningDaemon(options: InProject): Promise<Daemon | undefined> {
  try {
    const daemon: Daemon = JSON.parse(readFileSync(recordPath(options), "utf8"));
    const { proof } = await ask({ ...daemon, socket: String(daemon.socket) }, "/status");
    return proof === daemon.proof ? daemon : undefined;
  } catch {
    return undefined;
  }
}

async function launch(options: InProject): Promise<Daemon> {
  const child = fork(packageFile("dist/app/pages/background-browser/daemon.js"), {
    cwd: options.runtime.root,
    env: options.runtime.env,
    detached: true,
    stdio: "ignore",
  });
  const died = once(child, "exit").then(() => [
    { error: { code: "no_browser", message: "the background browser did not start." } },
  ]);
  const [listening] = await Promise.race([once(child, "message"), died]);
  unlessFailed(listening);
  child.disconnect();
  child.unref();
  const daemon: Daemon = { pid: child.pid, started_at: new Date().toISOString(), ...listening };
  await writeWholeFile(recordPath(options), [JSON.stringify(daemon)], { mode: 0o600 }).catch(async (error) => {
    await ask(daemon, "/stop");
    throw error;
  });
  return daemon;
}

export const browserStatus = async (options: InProject) => statusOf(await runningDaemon(options));

export const startBrowser = async (options: InProject) =>
  statusOf((await runningDaemon(options)) ?? (await launch(options)));

export async function stopBrowser(options: InProject): Promise<BrowserStatus> {
  const daemon = await runningDaemon(options);
  if (daemon) await ask(daemon, "/stop");
  rmSync(recordPath(options), { force: true });
  return statusOf(undefined);
}

export interface ShotOptions extends InProject {
  output?: string | undefined;
  screens: number;
  session?: string | undefined;
}

export async function takeShot(address: string, options: ShotOptions): Promise<{ url: string; path: string }> {
  const wanted = checked(httpUrl, address, "URL");
  const login = options.session === undefined ? undefined : readLogin(options.session, options.runtime);
  const daemon = await runningDaemon(options);
  if (!daemon)
    throw new ScrapaiError(
      "browser_not_running",
      'the background browser is not running. Start it with "scrapai browser start".',
    );
  const { url = wanted, png = "" } = await ask(daemon, "/shot", {
    url: wanted,
    screens: options.screens,
    login,
  } satisfies ShotRequest);
  const path = options.output ?? join(analysisFolder(wanted, options), "page.png");
  await writeWholeFile(path, [Buffer.from(png, "base64")]);
  return { url, path };
}
