import { readJobFile } from "../../app/index.ts";
import type { EndpointCall } from "../rest/endpoint.ts";

/** The reply states its length, so a client can tell if it breaks off. */
export async function jobFile({ id }: Record<string, unknown>, { runtime, http }: EndpointCall): Promise<Response> {
  const events = readJobFile(runtime, { id: String(id) });
  http.env.outgoing.once("close", () => void events.return(undefined));
  const { value: file } = await events.next();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { value: part } = await events.next();
      if (part?.kind === "content") controller.enqueue(part.content);
      else controller.close();
    },
  });
  return http.body(body, 200, {
    "content-type": file.content_type,
    "content-length": String(file.bytes),
    "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(file.name)}`,
  });
}
