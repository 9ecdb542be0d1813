import { z } from "zod";
import {
  EXPORT_CONTENT_TYPES,
  type ExportEvent,
  exportFile,
  type InputOf,
  type OneFileFormat,
  ScrapaiError,
} from "../../../app/index.ts";
import { replyClosed, streamedReply } from "../../http/streamed-reply.ts";
import type { Endpoint, EndpointCall } from "../endpoint.ts";

/** They share the event loop with every other request. */
const MAX_EXPORTS_AT_ONCE = 4;

const TAKES = {
  spider: true,
  project: true,
  format: true,
  url: true,
  title: true,
  text: true,
  search: true,
  run: true,
  skipRemoved: true,
  dedupe: true,
  dedupeThreshold: true,
  limit: true,
  includeHtml: true,
  chunks: true,
  links: true,
  images: true,
} as const;

async function* contentOf(events: AsyncIterable<ExportEvent>): AsyncGenerator<string | Uint8Array> {
  for await (const event of events) if (event.kind === "content") yield event.content;
}

function fileHeaders(spider: string, format: OneFileFormat): Record<string, string> {
  return {
    "content-type": EXPORT_CONTENT_TYPES[format],
    "content-disposition": `attachment; filename="${spider.replace(/[^\w.-]/g, "_")}.${format}"`,
  };
}

async function startExport(input: InputOf<typeof exportFile>, call: EndpointCall): Promise<Response> {
  const { runtime, http, signal } = call;
  const stop = new AbortController();
  const events = exportFile(runtime, input, { signal: stop.signal });
  function end(): void {
    stop.abort();
    events.return(undefined).catch(() => {});
  }
  for (const reason of [signal, replyClosed(http)]) reason.addEventListener("abort", end);
  // The first event comes before any content, so that bad input still gets its own status.
  await events.next();
  return streamedReply(http, call, contentOf(events), fileHeaders(input.spider, input.format ?? "jsonl"));
}

export async function exportEndpoint(): Promise<Endpoint> {
  const { input } = await exportFile.schemas();
  let underWay = 0;
  return {
    method: "get",
    path: "/spiders/{spider}/export",
    id: "exportItems",
    tag: "Items",
    summary: "Download a spider's items as one file",
    description: "The file is made while it is read. If that fails midway, the connection is reset.",
    input: z.object(input.pick(TAKES).shape),
    contentTypes: Object.values(EXPORT_CONTENT_TYPES).map((type) => type.replace(/;.*/, "")),
    async respond(given, call) {
      if (underWay >= MAX_EXPORTS_AT_ONCE)
        throw new ScrapaiError("busy", `${MAX_EXPORTS_AT_ONCE} exports are under way. Try again shortly.`);
      const closed = replyClosed(call.http);
      closed.throwIfAborted();
      underWay++;
      closed.addEventListener("abort", () => underWay--);
      return startExport(given as InputOf<typeof exportFile>, call);
    },
  };
}
