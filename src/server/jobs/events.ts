// A job's progress and log as server-sent events.
import { streamSSE } from "hono/streaming";
import { ConfigError, getJob, type JobEvent, messageOf, readJobEvents, wellFormedJson } from "../../app/index.ts";
import { replyClosed } from "../http/streamed-reply.ts";
import type { EndpointCall } from "../rest/endpoint.ts";
import { untilStopping } from "./until-stopping.ts";

/** Proxies close a connection that has been silent for a minute. */
const HEARTBEAT_MS = 15_000;

/** Only a line of the log has an id. A client that comes back is sent the job's state anew anyway. */
const messageFor = ({ event, data }: JobEvent) => ({
  event,
  data: wellFormedJson(JSON.stringify(data)),
  ...(event === "log" && { id: String(data.number) }),
});

function lineAfter(lastEventId: unknown): number {
  if (/^\d{0,15}$/.test(String(lastEventId ?? ""))) return Number(lastEventId ?? 0);
  throw new ConfigError({ key: "Last-Event-ID", problem: "is not a number", fix: "Give the id of an event." });
}

/** The stream ends with the job. If it ends without an `end` event, as when the server stops, the client comes back. */
export async function jobEvents(input: Record<string, unknown>, call: EndpointCall): Promise<Response> {
  const { runtime, http, stopping, log } = call;
  const id = String(input.id);
  const after = lineAfter(input.lastEventId);
  // An unknown job gets its 404 before the stream begins.
  await getJob(runtime, { id });
  // Without this, nginx holds the events back.
  http.header("x-accel-buffering", "no");
  const closed = replyClosed(http);
  return streamSSE(http, (stream) =>
    untilStopping(stopping, closed, async (signal) => {
      // A write waits for its reader, and the reply to HEAD has none.
      closed.addEventListener("abort", () => stream.abort());
      const heartbeat = setInterval(() => stream.write(": heartbeat\n\n"), HEARTBEAT_MS);
      try {
        for await (const event of readJobEvents(runtime, { id, after }, { signal }))
          await stream.writeSSE(messageFor(event));
      } catch (error) {
        if (!signal.aborted) log("warning", `A job's events broke off: ${messageOf(error)}`, { job: id });
      } finally {
        clearInterval(heartbeat);
      }
    }),
  );
}
