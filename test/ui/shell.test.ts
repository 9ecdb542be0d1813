import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { apiIn, TOKEN } from "../helpers/api.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { checkView, webPageOf } from "../helpers/web-page.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

const MAX_FIRST_SCRIPT_BYTES = 250_000;
const definition = { start_urls: ["https://example.org/"] };

shareThreads();

test("the page asks for the token, refuses a wrong one, and then shows the view that was asked for", async () => {
  const api = await apiIn(workspace());
  const page = await webPageOf(api, "/nowhere", { token: "" });
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await page.getByText("That is not this server's token.").waitFor();
  await checkView(page, "sign-in");
  await page.getByLabel("Token").fill(` ${api.url}/?token=${TOKEN} `);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Nothing is at this address" }).waitFor();
  await checkView(page, "unknown-address");

  await page.getByRole("button", { name: "Theme: as the system" }).click();
  await page.getByRole("button", { name: "Theme: light" }).click();
  await page.reload();
  await page.getByRole("button", { name: "Theme: dark" }).waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
});

test("the first view is small, says when the server is gone, and goes on when it is back", async () => {
  const space = workspace();
  const api = await apiIn(space);
  await api.put("spiders/gazette", { definition });
  const page = await webPageOf(api);
  await page.waitForLoadState("networkidle");
  const paths = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname),
  );
  const sizes = paths
    .filter((path) => path.endsWith(".js"))
    .map((path) => gzipSync(readFileSync(join(ROOT, "dist/ui", path))).length);
  expect(sizes.length).toBeGreaterThan(0);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(MAX_FIRST_SCRIPT_BYTES);

  await api.close();
  const gone = page.getByRole("alert").getByText("The server does not answer.");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  await gone.waitFor();
  await checkView(page, "server-gone");

  const restarted = await apiIn(space, { port: Number(new URL(api.url).port) });
  await restarted.put("spiders/herald?project=north", { definition });
  await gone.waitFor({ state: "detached" });
  await page.getByLabel("Project").selectOption("north");
  await page.getByRole("link", { name: "Activity" }).click();
  expect(new URL(page.url()).hash).toBe("#/activity?project=north");
  await page.getByLabel("Project").selectOption("default");
  await expect.poll(() => new URL(page.url()).hash).toBe("#/");
});

test("the page's files need no token, and its policy allows no other host", async () => {
  const { url } = await apiIn(workspace());
  const start = await fetch(url);
  expect(start.headers.get("content-security-policy")).toMatch(/^default-src 'self';.*require-trusted-types-for/);
  const script = await fetch(new URL(/src="([^"]+)"/.exec(await start.text())[1], url));
  expect(Object.fromEntries(script.headers)).toMatchObject({
    "content-encoding": "gzip",
    "cache-control": expect.stringContaining("immutable"),
  });
  expect(await script.text()).toContain("The server does not answer.");
  expect((await fetch(`${url}/assets/..%2f..%2fcli/main.js`)).status).toBe(401);
});
