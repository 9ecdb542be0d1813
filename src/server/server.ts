// Starts and stops the server: its socket, its runtime, and the work that goes on beside the requests.
import { once, setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { collectDefaultMetrics, Registry } from "prom-client";
import {
  ConfigError,
  checkJobLimits,
  type Log,
  loadCrawler,
  messageOf,
  type Runtime,
  type RuntimeOptions,
} from "../app/index.ts";
import { createApp } from "./app.ts";
import { BACKGROUND_WORK } from "./background.ts";
import { openCallersRuntime } from "./callers-runtime.ts";
import { SERVER_DEFAULTS } from "./defaults.ts";
import { checkPublicUrl, isLoopback, urlOf } from "./http/own-addresses.ts";
import { tokenFor } from "./http/token.ts";
import { STOP_GRACE_MS } from "./limits.ts";
import type { HttpApp, Serving } from "./parts.ts";
import { withoutSecrets } from "./secrets.ts";

export interface ServerOptions {
  host?: string;
  port?: number;
  allowPrivate?: readonly string[];
  /** Default: those in `SCRAPAI_PUBLIC_URL`, separated by commas. */
  publicUrl?: readonly string[];
  jobs?: number;
  log: Log;
}

export interface RunningServer {
  url: string;
  /** The address with the token. It is null beyond loopback, where output is often kept in shared logs. */
  loginUrl: string | null;
  /** Each route, for the test that none is left open. */
  routes: { method: string; path: string }[];
  /** Lets requests finish, and leaves unfinished jobs for the next start. */
  close(): Promise<void>;
}

/** Longer than proxies keep an idle connection, or they would send a request into one that is closing. */
const KEEP_ALIVE_MS = 75_000;
/** How long a request may take to arrive whole. */
const ARRIVAL_MS = 120_000;
const IDLE_CHECK_MS = 50;

/** Node drops a request that nothing listens for, so one that comes before `routes` resolves must wait here. */
async function listen(host: string, port: number, routes: Promise<HttpApp>): Promise<Server> {
  const answer = async (request: Request, bindings: object) => (await routes).fetch(request, bindings);
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: ARRIVAL_MS },
    getRequestListener(answer, { overrideGlobalObjects: false }),
  );
  try {
    await once(server.listen(port, host), "listening");
    return server;
  } catch (error) {
    throw new ConfigError({ key: "--port", problem: messageOf(error), fix: "Choose another port or --host." });
  }
}

async function stopListening(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  const closeIdle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
  const cutOff = setTimeout(() => server.closeAllConnections(), STOP_GRACE_MS);
  await closed;
  clearInterval(closeIdle);
  clearTimeout(cutOff);
}

function publicUrlsOf({ publicUrl }: ServerOptions, runtime: Runtime): URL[] {
  const given = publicUrl ?? runtime.variable("SCRAPAI_PUBLIC_URL")?.split(",") ?? [];
  return given.map((text) => checkPublicUrl(text.trim()));
}

async function serveOn(
  server: Server,
  runtime: Runtime,
  options: ServerOptions,
  onRoutes: (app: HttpApp) => void,
): Promise<RunningServer> {
  const { host = SERVER_DEFAULTS.host, jobs = SERVER_DEFAULTS.jobs } = options;
  const { port } = server.address() as AddressInfo;
  const publicUrls = publicUrlsOf(options, runtime);
  const token = tokenFor(runtime, host);
  const stop = new AbortController();
  // Every open stream of events listens to it.
  setMaxListeners(0, stop.signal);
  const log = withoutSecrets(options.log, [token]);
  const serving: Serving = { runtime, log, metrics: new Registry(), stopping: stop.signal, jobSlots: jobs };
  collectDefaultMetrics({ register: serving.metrics });

  // A database that cannot be opened is reported now.
  await Promise.all([runtime.store(), loadCrawler()]);
  const app = await createApp(serving, { host, port, publicUrls, token });
  onRoutes(app);
  const background = BACKGROUND_WORK.map((work) => work(serving));
  const { origin } = urlOf(host, port);
  log("info", `Listening on ${origin}.`);

  async function close(): Promise<void> {
    log("info", "Stopping.");
    stop.abort();
    await Promise.all([stopListening(server), ...background]);
    await runtime.close();
  }
  const loginUrl = isLoopback(host) ? `${origin}/?token=${encodeURIComponent(token)}` : null;
  return { url: origin, loginUrl, routes: app.routes, close };
}

/** @throws ConfigError */
export async function startServer(where: RuntimeOptions, options: ServerOptions): Promise<RunningServer> {
  const { host = SERVER_DEFAULTS.host, port = SERVER_DEFAULTS.port, allowPrivate = [] } = options;
  let onRoutes = (_app: HttpApp) => {};
  const routes = new Promise<HttpApp>((resolve) => {
    onRoutes = resolve;
  });
  const server = await listen(host, port, routes);
  let runtime: Runtime | undefined;
  try {
    runtime = await openCallersRuntime(where, allowPrivate, [(server.address() as AddressInfo).port]);
    await checkJobLimits(runtime);
    return await serveOn(server, runtime, options, onRoutes);
  } catch (error) {
    server.close().closeAllConnections();
    await runtime?.close();
    throw error;
  }
}
