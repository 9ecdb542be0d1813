// The process behind `scrapai browser start`. It takes pictures on request, for its owner alone.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { json } from "node:stream/consumers";
import pLimit from "p-limit";
import { codeOf, messageOf, PageError } from "../../../core/errors.ts";
import { silent } from "../../../core/log.ts";
import { Fetcher } from "../../../crawl/fetcher.ts";
import { Scope } from "../../../spider/scope.ts";
import { buildSpider } from "../../../spider/spider.ts";
import { fetchPage } from "../../runtime/fetch-page.ts";
import { machineFor } from "../../runtime/machine.ts";
import { openRuntime } from "../../runtime/runtime.ts";
import type { ShotRequest } from "./control.ts";
import { isSecret, newSecrets, socketAddress } from "./socket.ts";

/** Only the host of the picture that is being taken may be private. */
class MovingScope extends Scope {
  current = new Scope([], []);

  override names(host: string): boolean {
    return this.current.names(host);
  }
}

/** A socket's path must be short. */
const ID_BYTES = 8;

const { socket, folder } = socketAddress(process.platform, tmpdir(), randomBytes(ID_BYTES).toString("hex"));
const secrets = newSecrets();
const scope = new MovingScope([], []);
const spider = { ...buildSpider({ settings: { BROWSER_ENABLED: true } }), scope };
const runtime = await openRuntime({ root: process.cwd(), env: process.env });
const fetcher = new Fetcher(spider, machineFor(runtime, spider), silent);
const oneAtATime = pLimit(1);
const failureOf = (error: unknown) => ({ error: { code: codeOf(error) ?? "internal", message: messageOf(error) } });

async function shoot({ url, screens, login }: ShotRequest): Promise<object> {
  scope.current = new Scope([url], []);
  // A login of its own, even an empty one, keeps each picture's cookies and connections apart.
  const { reply, rendering, screenshot } = await fetchPage(fetcher, spider, url, {
    screenshotScreens: screens,
    login: login ?? { cookies: [], origins: [] },
  });
  if (!screenshot)
    throw new PageError(
      rendering?.failure?.code ?? "render_failed",
      `${url}: ${rendering?.failure?.message ?? "the page is empty"}`,
    );
  return { url: reply.url, png: screenshot.toString("base64") };
}

async function stop(): Promise<object> {
  await fetcher.close();
  if (folder) rmSync(folder, { recursive: true, force: true });
  return {};
}

const server = createServer(async (request, response) => {
  if (!isSecret(request.headers.authorization, secrets.token)) return void response.writeHead(403).end();
  const isStop = request.url === "/stop";
  const work = async () => {
    if (request.url !== "/shot") return isStop ? stop() : { proof: secrets.proof };
    const shot = (await json(request)) as ShotRequest;
    return oneAtATime(() => shoot(shot));
  };
  response.end(JSON.stringify(await work().catch(failureOf)), () => isStop && process.exit());
});

for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => void stop().then(() => process.exit()));
try {
  await fetcher.start();
  if (folder) mkdirSync(folder, { mode: 0o700 });
  await once(server.listen(socket), "listening");
  process.send?.({ socket, ...secrets });
} catch (error) {
  await stop();
  process.send?.(failureOf(error), () => process.exit(1));
}
