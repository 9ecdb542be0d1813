import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BASE_URL } from "./site.ts";

/** Copies a site whose links are all absolute. Query strings are dropped, as a static tree cannot answer them. */
export async function mirror(origin: string, output: string, excluded: RegExp): Promise<void> {
  const { hostname, port } = new URL(origin);
  // WordPress leaves the port out of a feed's link to itself.
  const host = new RegExp(`${hostname.replaceAll(".", "\\.")}((:|%3A)${port})?`, "g");
  const placeholderHost = new URL(BASE_URL).host;
  const link = new RegExp(`${origin.replaceAll(".", "\\.")}(/[^\\s"'<>?#)]*)`, "g");
  const linksIn = (text: string) =>
    Array.from(text.matchAll(link), ([, path = "/"]) => path).filter((path) => !excluded.test(path));
  const paths = new Set(["/", "/robots.txt"]);

  for (const path of paths) {
    const response = await fetch(origin + path, { redirect: "manual" });
    let body = Buffer.from(await response.arrayBuffer());
    if (response.status >= 500) throw new Error(`${path} answered with status ${response.status}`);
    if (!response.ok) continue;

    if (/text|xml/.test(response.headers.get("content-type") ?? "")) {
      const text = body.toString();
      for (const linked of linksIn(text)) paths.add(linked);
      body = Buffer.from(text.replaceAll(host, placeholderHost));
    }
    const file = join(output, path.endsWith("/") ? `${path}index.html` : path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, body);
  }
}
