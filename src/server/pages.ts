// The server's own web pages: the start page, and the API's reference. They load nothing from another host.
import { readFile } from "node:fs/promises";
import { packageFile, VERSION } from "../app/index.ts";
import { isLetIn } from "./http/access.ts";
import type { HttpApp, HttpContext } from "./parts.ts";

/** Swagger UI writes styles into its elements. */
const POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";
const SCRIPT = "text/javascript; charset=utf-8";
const SWAGGER_FILES = { "swagger-ui-bundle.js": SCRIPT, "swagger-ui.css": "text/css; charset=utf-8" };

/** Without `validatorUrl: null`, Swagger UI would send the document's address to a public service. */
const START_SWAGGER = 'SwaggerUIBundle({ url: "/openapi.json", dom_id: "#reference", validatorUrl: null });';

const REFERENCE = `<link rel="stylesheet" href="/docs/swagger-ui.css"><main id="reference"></main>
<script src="/docs/swagger-ui-bundle.js"></script><script src="/docs/start.js"></script>`;

const WELCOME = '<p>The server is running. The <a href="/docs">API reference</a> lets you try each route.</p>';
const NOT_LET_IN =
  "<p>To come in, open the address that <code>scrapai serve</code> printed. It ends in <code>?token=…</code>.</p>";

function htmlPage(context: HttpContext, title: string, body: string): Response {
  const head = `<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><title>${title}</title>`;
  return context.html(`<!doctype html><html lang="en">${head}${body}</html>`, 200, {
    "content-security-policy": POLICY,
  });
}

export function addStartPage(app: HttpApp, token: string): void {
  app.get("/", (context) => {
    const text = isLetIn(context, token) ? WELCOME : NOT_LET_IN;
    const style = "font-family: system-ui; max-width: 40rem; margin: 4rem auto";
    return htmlPage(context, "scrapai", `<main style="${style}"><h1>scrapai ${VERSION}</h1>${text}</main>`);
  });
}

export function addReferencePage(app: HttpApp): void {
  app.get("/docs", (context) => htmlPage(context, "scrapai's API", REFERENCE));
  app.get("/docs/start.js", (context) => context.body(START_SWAGGER, 200, { "content-type": SCRIPT }));
  for (const [file, type] of Object.entries(SWAGGER_FILES)) {
    app.get(`/docs/${file}`, async (context) =>
      context.body(await readFile(packageFile(`dist/api-page/${file}`), "utf8"), 200, { "content-type": type }),
    );
  }
}
