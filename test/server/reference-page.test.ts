import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../src/render/find-browser.ts";
import { apiIn, TOKEN } from "../helpers/api.ts";
import { workspace } from "../helpers/workspace.ts";

test("the reference page lists every operation, tries one with the cookie, and asks no other host", async () => {
  const api = await apiIn(workspace());
  const executablePath = await findBrowser({ browserPath: process.env.SCRAPAI_BROWSER, env: process.env });
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (sent) => sent.url().startsWith(api.url) || faults.push(sent.url()));

  await page.goto(`${api.url}/?token=${TOKEN}`);
  await page.getByRole("link", { name: "API reference" }).click();
  const operation = page.locator("#operations-Spiders-listSpiders");
  await operation.locator(".opblock-summary-control").click();
  await operation.getByRole("button", { name: "Try it out" }).click();
  await operation.getByRole("button", { name: "Execute" }).click();
  expect(await operation.locator(".live-responses-table .response .response-col_status").innerText()).toBe("200");
  const operations = Object.values({ ...api.document.paths, ...api.document.webhooks }).flatMap(Object.values);
  expect(await page.locator(".opblock").count()).toBe(operations.length);
  expect(faults).toEqual([]);
});

test("each operation has an id of its own, and every reference in the document leads somewhere", async () => {
  const { document } = await apiIn(workspace());
  const ids = Object.values(document.paths).flatMap((methods) => Object.values(methods).map((one) => one.operationId));
  expect(new Set(ids).size).toBe(ids.length);
  const references = Array.from(JSON.stringify(document).matchAll(/"\$ref":"([^"]*)"/g), ([, target]) => target);
  const known = Object.entries(document.components).flatMap(([kind, named]) =>
    Object.keys(named).map((name) => `#/components/${kind}/${name}`),
  );
  expect(references.length).toBeGreaterThan(0);
  expect(references.filter((target) => !known.includes(target))).toEqual([]);
});
