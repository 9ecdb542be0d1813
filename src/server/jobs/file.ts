import { type OutputOf, readJobFile } from "../../app/index.ts";
import { replyClosed, streamedReply } from "../http/streamed-reply.ts";
import type { EndpointCall } from "../rest/endpoint.ts";

async function* contentOf(events: AsyncIterable<OutputOf<typeof readJobFile>>): AsyncGenerator<Uint8Array> {
  for await (const event of events) if (event.kind === "content") yield event.content;
}

/** The reply states its length, so a client can tell if it breaks off. */
export async function jobFile({ id }: Record<string, unknown>, call: EndpointCall): Promise<Response> {
  const { runtime, http } = call;
  const events = readJobFile(runtime, { id: String(id) });
  replyClosed(http).addEventListener("abort", () => void events.return(undefined));
  const { value: file } = await events.next();
  return streamedReply(http, call, contentOf(events), {
    "content-type": file.content_type,
    "content-length": String(file.bytes),
    "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(file.name)}`,
  });
}
