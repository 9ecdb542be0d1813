// The background browser itself. It takes pictures on request, for its owner alone.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { json } from "node:stream/consumers";
import pLimit from "p-limit";
import { codeOf, messageOf, PageError } from "../../../core/errors.ts";
import { silent } from "../../../core/log.ts";
import type { Fetcher } from "../../../crawl/visit/fetcher.ts";
import { Scope } from "../../../spider/scope.ts";
import { buildSpider, type Spider } from "../../../spider/spider.ts";
import { fetchPage, withFetcher } from "../../runtime/fetch-page.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { ShotRequest } from "./client.ts";
import { isSecret, newSecrets, type Secrets, socketAddress } from "./socket.ts";

/** Only the host of the picture that is being taken may be private. */
class MovingScope extends Scope {
  current = new Scope([], []);

  override names(host: string): boolean {
    return this.current.names(host);
  }
}

/** A socket's path must be short. */
const ID_BYTES = 8;

const failureOf = (error: unknown) => ({ error: { code: codeOf(error) ?? "internal", message: messageOf(error) } });

async function shoot(
  runtime: Runtime,
  fetcher: Fetcher,
  spider: Spider & { scope: MovingScope },
  { url, screens, login }: ShotRequest,
) {
  spider.scope.current = new Scope([url], []);
  // A login of its own, even an empty one, keeps each picture's cookies and connections apart.
  const { reply, rendering, screenshot } = await fetchPage(fetcher, spider, url, {
    runtime,
    screenshotScreens: screens,
    login: login ?? { cookies: [], origins: [] },
  });
  if (screenshot) return { url: reply.url, png: screenshot.toString("base64") };
  const { code = "render_failed", message = "the page is empty" } = rendering?.failure ?? {};
  throw new PageError(code, `${url}: ${message}`);
}

interface Serving {
  signal: AbortSignal;
  /** Is told once where the browser listens, or why it could not start. */
  report(news: (Secrets & { socket: string }) | ReturnType<typeof failureOf>): void;
}

/** Ends when `signal` fires, or when the owner asks for it, who is answered once the browser is gone. */
export async function serveBackgroundBrowser(runtime: Runtime, { signal, report }: Serving): Promise<void> {
  const { socket, folder } = socketAddress(process.platform, tmpdir(), randomBytes(ID_BYTES).toString("hex"));
  const secrets = newSecrets();
  const spider = { ...buildSpider({ settings: { BROWSER_ENABLED: true } }), scope: new MovingScope([], []) };
  const oneAtATime = pLimit(1);
  const server = createServer();
  const stopping = new AbortController();
  const stopped = once(stopping.signal, "abort");
  signal.addEventListener("abort", () => stopping.abort());

  async function serve(fetcher: Fetcher): Promise<void> {
    async function answer(request: IncomingMessage): Promise<object> {
      if (request.url === "/shot") {
        const shot = (await json(request)) as ShotRequest;
        return oneAtATime(() => shoot(runtime, fetcher, spider, shot));
      }
      if (request.url !== "/stop") return { proof: secrets.proof };
      stopping.abort();
      await ended;
      return {};
    }
    server.on("request", async (request, response) => {
      if (!isSecret(request.headers.authorization, secrets.token)) response.writeHead(403).end();
      else response.end(JSON.stringify(await answer(request).catch(failureOf)));
    });
    await fetcher.start();
    if (folder) mkdirSync(folder, { mode: 0o700 });
    await once(server.listen(socket), "listening");
    report({ socket, ...secrets });
    await stopped;
  }

  const ended: Promise<void> = withFetcher(runtime, spider, silent, serve)
    .catch((error) => report(failureOf(error)))
    .finally(() => {
      server.close();
      if (folder) rmSync(folder, { recursive: true, force: true });
    });
  await ended;
}
