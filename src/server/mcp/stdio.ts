// MCP on a pair of streams, for a client that starts scrapai itself.
import { once, setMaxListeners } from "node:events";
import type { Readable, Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { checkJobLimits, type Log, type RuntimeOptions, runJobs } from "../../app/index.ts";
import { openCallersRuntime } from "../callers-runtime.ts";
import { withoutSecrets } from "../secrets.ts";
import { mcpServerFactory } from "./mcp-server.ts";

export interface StdioOptions {
  input: Readable;
  output: Writable;
  allowPrivate: readonly string[];
  signal: AbortSignal;
  log: Log;
}

/** The transport closes when its input ends, and also after a message that is too large. */
class ClosingTransport extends StdioServerTransport {
  readonly closing = new AbortController();

  override close(): Promise<void> {
    this.closing.abort();
    return super.close();
  }
}

/** Serves until the input ends or the signal fires, and leaves unfinished jobs to the next runner. @throws ConfigError */
export async function serveMcpOnStreams(where: RuntimeOptions, options: StdioOptions): Promise<void> {
  const { input, output, allowPrivate, signal } = options;
  const log = withoutSecrets(options.log, []);
  const runtime = await openCallersRuntime(where, allowPrivate, []);
  try {
    await checkJobLimits(runtime);
    const transport = new ClosingTransport(input, output);
    const stopping = AbortSignal.any([signal, transport.closing.signal]);
    // Every call that waits for a job listens to it.
    setMaxListeners(0, stopping);
    // A client starts this with each of its sessions. One that only reads pages should not take on others' jobs.
    let runner: Promise<unknown> | undefined;
    const onJobWanted = () => {
      if (!stopping.aborted) runner ??= runJobs(runtime, {}, { signal: stopping, log });
    };
    const served = serveStdio(mcpServerFactory({ runtime, log, stopping, onJobWanted }), {
      transport,
      onerror: (error) => log("warning", `MCP: ${error.message}`),
    });
    if (!stopping.aborted) await once(stopping, "abort");
    await served.close();
    await runner;
  } finally {
    await runtime.close();
  }
}
