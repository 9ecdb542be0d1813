import { type InputOf, makeCopy, readCopy } from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

const tag = "Pages";
/** Each holds a page and its files in memory. */
const MAX_COPIES_AT_ONCE = 16;

/** The origin stays ours so that the web page can read the copy's tree. Scripts must therefore never be allowed. */
const POLICY = [
  "sandbox allow-same-origin",
  "default-src 'none'",
  "style-src 'unsafe-inline' data:",
  "img-src data:",
  "font-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'self'",
].join("; ");

async function htmlEndpoint(): Promise<Endpoint> {
  return {
    method: "get",
    path: "/copies/{copy}/html",
    id: "getCopyHtml",
    tag,
    summary: "Read a copy, to show it in a frame",
    description: `Its styles and images are within it, and it runs, loads and leads to nothing. Each element has its number in \`data-scrapai-n\`, and marked text its fate in \`data-scrapai-fate\`.
A copy that has expired is answered 410.`,
    input: (await readCopy.schemas()).input,
    maxAtOnce: MAX_COPIES_AT_ONCE,
    contentTypes: ["text/html"],
    async respond(input, { runtime, http, signal }) {
      const { html } = await readCopy(runtime, input as InputOf<typeof readCopy>, { signal });
      return http.body(html, 200, { "content-type": "text/html; charset=utf-8", "content-security-policy": POLICY });
    },
  };
}

export function copyEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(makeCopy, {
      method: "post",
      path: "/spiders/{spider}/copies",
      id: "makeCopy",
      tag,
      status: 201,
      summary: "Make a copy of a page that a browser can show safely",
      description: `Give \`url\` or \`item\`. The server fetches the page's styles and images, with a caller's rights. The copy is held for two hours.
An item whose page is not kept is answered 422 \`not_kept\`, and a PDF or JSON 422 \`not_html\`.`,
      maxAtOnce: MAX_COPIES_AT_ONCE,
      takes: ["spider", "project", "url", "item", "definition", "text", "fresh", "marks"],
    }),
    htmlEndpoint(),
  ]);
}
