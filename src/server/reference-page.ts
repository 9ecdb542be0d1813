// The API's reference, at /docs. It loads nothing from another host.
import { readFile } from "node:fs/promises";
import { packageFile } from "../app/index.ts";
import type { HttpApp } from "./parts.ts";

/** Swagger UI writes styles into its elements. */
const POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";
const SCRIPT = "text/javascript; charset=utf-8";
const SWAGGER_FILES = { "swagger-ui-bundle.js": SCRIPT, "swagger-ui.css": "text/css; charset=utf-8" };

/** Without `validatorUrl: null`, Swagger UI would send the document's address to a public service. */
const START_SWAGGER = 'SwaggerUIBundle({ url: "/openapi.json", dom_id: "#reference", validatorUrl: null });';

const PAGE = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,"><title>scrapai's API</title>
<link rel="stylesheet" href="/docs/swagger-ui.css"><main id="reference"></main>
<script src="/docs/swagger-ui-bundle.js"></script><script src="/docs/start.js"></script></html>`;

export function addReferencePage(app: HttpApp): void {
  app.get("/docs", (context) => context.html(PAGE, 200, { "content-security-policy": POLICY }));
  app.get("/docs/start.js", (context) => context.body(START_SWAGGER, 200, { "content-type": SCRIPT }));
  for (const [file, type] of Object.entries(SWAGGER_FILES)) {
    app.get(`/docs/${file}`, async (context) =>
      context.body(await readFile(packageFile(`dist/api-page/${file}`), "utf8"), 200, { "content-type": type }),
    );
  }
}
