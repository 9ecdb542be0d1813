import { extractAnyPage } from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

/** Each holds its page in memory while it waits for a thread. */
const MAX_EXTRACTIONS_AT_ONCE = 64;

export function pageEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(extractAnyPage, {
      method: "post",
      path: "/extract",
      id: "extractPage",
      tag: "Pages",
      summary: "Extract the article and the record of one page",
      description: `Give \`url\` or \`html\`. Nothing is stored. If \`article\` is null, \`attempts\` say why.
A page that cannot be fetched, or that robots.txt forbids, is answered 422, with the reason as the code. Past ${MAX_EXTRACTIONS_AT_ONCE} calls at once the answer is 429.`,
      maxAtOnce: MAX_EXTRACTIONS_AT_ONCE,
      takes: ["url", "html", "spider", "project", "settings", "explain"],
    }),
  ]);
}
