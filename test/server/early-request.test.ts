import { once } from "node:events";
import { createServer, get } from "node:http";
import { expect, test, vi } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { workspace } from "../helpers/workspace.ts";

test("a request that comes while the server is starting gets its answer", async () => {
  const finder = createServer().listen(0, "127.0.0.1");
  await once(finder, "listening");
  const { port } = finder.address();
  await once(finder.close(), "close");

  const space = workspace();
  // The plugin holds up the start until the server has read the request, which it shows by answering "100 Continue".
  space.write(
    "slow.mjs",
    `import { once } from "node:events";
    import { isMainThread } from "node:worker_threads";
    if (isMainThread) await once(process, "early request");
    export default { onItem: (item) => item };`,
  );
  const starting = apiIn(space, { port, plugins: ["./slow.mjs"] });
  await vi.waitFor(() => expect(process.listenerCount("early request")).toBe(1), { timeout: 60_000 });
  const request = get(`http://127.0.0.1:${port}/healthz`, { headers: { expect: "100-continue" }, agent: false });
  await once(request, "continue");
  process.emit("early request");
  const [[response]] = await Promise.all([once(request, "response"), starting]);
  expect(response.resume().statusCode).toBe(200);
});
