// Starts, finds and talks to the process of the background browser.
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
import type { Runtime } from "../../runtime/runtime.ts";
import type { Secrets } from "./socket.ts";

export interface ShotRequest {
  url: string;
  screens: number;
  login: Login | undefined;
}

/** A browser that an earlier release started has no secrets. */
export interface Daemon extends Partial<Secrets> {
  pid: number;
  started_at: string;
  socket: string;
}

type DaemonAnswer = { error?: { code: string; message: string }; url?: string; png?: string; proof?: string };

const recordPath = (runtime: Runtime) => join(runtime.dataFolder, "browser.json");

function unlessFailed(answer: DaemonAnswer): DaemonAnswer {
  if (answer.error) throw new ScrapaiError(answer.error.code, answer.error.message);
  return answer;
}

export async function ask({ socket, token = "" }: Daemon, path: string, body: object = {}): Promise<DaemonAnswer> {
  const headers = { authorization: token };
  const [response] = await once(
    request({ socketPath: socket, path, method: "POST", headers, agent: false }).end(JSON.stringify(body)),
    "response",
  ).catch(() => {
    throw new ScrapaiError("browser_crashed", 'the background browser does not answer. Run "scrapai browser restart".');
  });
  return unlessFailed((await json(response)) as DaemonAnswer);
}

/** A record may outlive its process, so only an answer with the right proof counts. */
export async function runningDaemon(runtime: Runtime): Promise<Daemon | undefined> {
  try {
    const daemon: Daemon = JSON.parse(readFileSync(recordPath(runtime), "utf8"));
    const { proof } = await ask({ ...daemon, socket: String(daemon.socket) }, "/status");
    return proof === daemon.proof ? daemon : undefined;
  } catch {
    return undefined;
  }
}

export async function launch(runtime: Runtime): Promise<Daemon> {
  const child = fork(packageFile("dist/cli/background-browser.js"), {
    cwd: runtime.root,
    env: runtime.env,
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
  await writeWholeFile(recordPath(runtime), [JSON.stringify(daemon)], { mode: 0o600 }).catch(async (error) => {
    await ask(daemon, "/stop");
    throw error;
  });
  return daemon;
}

export async function stopDaemon(runtime: Runtime): Promise<void> {
  const daemon = await runningDaemon(runtime);
  if (daemon) await ask(daemon, "/stop");
  rmSync(recordPath(runtime), { force: true });
}
