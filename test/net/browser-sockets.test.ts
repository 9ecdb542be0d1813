import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect, Socket } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { browserStatus, startBrowser, stopBrowser } from "../../src/app/index.ts";
import { socketAddress } from "../../src/app/pages/background-browser/socket.ts";
import { ADDRESS_ATTEMPT_MS, operatorsPolicy } from "../../src/net/addresses.ts";
import { Gate } from "../../src/render/gate.ts";
import { serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

test.each(["directly", "through a proxy"])("the gate gives each address time to connect, %s", async (route) => {
  const server = await serve({ "*": "<p>Here</p>" });
  const gate = new Gate(
    operatorsPolicy(() => true),
    route === "directly" ? undefined : { origin: server.url },
  );
  onTestFinished(() => gate.close());
  const client = connect(Number(new URL(await gate.open()).port), "127.0.0.1");
  onTestFinished(() => client.destroy());
  const connecting = vi.spyOn(Socket.prototype, "connect");
  onTestFinished(() => connecting.mockRestore());
  const greeting = [5, 1, 0];
  const destination = [5, 1, 0, 1, 127, 0, 0, 1, server.port >> 8, server.port & 255];
  for (const message of [greeting, destination]) {
    client.write(Buffer.from(message));
    await once(client, "data");
  }
  client.write("GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n");
  await once(client, "data");
  const options = connecting.mock.calls.map((call) => call.flat()[0]).find(({ port }) => Number(port) === server.port);
  expect(options.autoSelectFamilyAttemptTimeout).toBe(ADDRESS_ATTEMPT_MS);
});

test("the background browser listens on a named pipe on Windows, and in a folder of its own elsewhere", () => {
  expect(socketAddress("win32", "C:\\Temp", "1f")).toEqual({ socket: String.raw`\\.\pipe\scrapai-browser-1f` });
  expect(socketAddress("darwin", "/tmp", "1f")).toEqual({
    socket: "/tmp/scrapai-browser-1f/socket",
    folder: "/tmp/scrapai-browser-1f",
  });
});

test("the background browser obeys nobody who lacks its token", async () => {
  const space = workspace();
  await space.run(startBrowser);
  onTestFinished(() => space.run(stopBrowser));
  const { socket } = JSON.parse(readFileSync(join(space.dataDir, "browser.json"), "utf8"));
  const [response] = await once(request({ socketPath: socket, path: "/stop", agent: false }).end(), "response");
  expect(response.resume().statusCode).toBe(403);
  expect(await space.run(browserStatus)).toMatchObject({ running: true });
});

test("another program at a dead browser's address is not taken for it", async () => {
  const space = workspace();
  const socket = join(space.folder, "socket");
  const stranger = createServer((_request, response) => response.end("{}"));
  await once(stranger.listen(socket), "listening");
  onTestFinished(() => stranger.close());
  space.write("data/browser.json", { pid: 1, started_at: "", socket, token: "token", proof: "proof" });
  expect(await space.run(browserStatus)).toEqual({ running: false });
});
