// A `serve` process for a benchmark, and calls to it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { CLI } from "./harness.ts";

const TOKEN = "a-token-for-the-benchmark";

/** Not `fetch`, which would take twice as much of the cores that the server needs. */
const agent = new Agent({ keepAlive: true });

export async function call(url: string, body?: object, method = body ? "POST" : "GET"): Promise<string> {
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
  const sent = request(url, { method, headers, agent }).end(body && JSON.stringify(body));
  const [response] = await once(sent, "response");
  const answer = await text(response);
  if (response.statusCode >= 300)
    throw new Error(`${url} ${JSON.stringify(body)} gave ${response.statusCode}: ${answer}`);
  return answer;
}

/** `BENCH_SERVE_FLAGS` has flags for its Node, such as `--cpu-prof`. */
export async function withServeIn<T>(cwd: string, work: (api: string) => Promise<T>): Promise<T> {
  const env = { PATH: process.env.PATH, SCRAPAI_TOKEN: TOKEN };
  const flags = process.env.BENCH_SERVE_FLAGS?.split(" ") ?? [];
  const args = [...flags, CLI, "serve", "--port", "0", "--allow-private", "127.0.0.1"];
  const serve = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(serve, "exit");
  try {
    const [line] = await Promise.race([once(serve.stdout, "data"), ended]);
    const api = /http:\/\/[^/\s]+/.exec(String(line))?.[0];
    if (!api) throw new Error("serve did not start");
    return await work(api);
  } finally {
    serve.kill();
    await ended;
  }
}
