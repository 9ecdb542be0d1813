// Opens the web page of a test's server in Chromium. A test fails if the page throws, or asks another host.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, onTestFinished } from "vitest";
import { FEWER_FEATURES } from "../../src/render/browser.ts";
import { findBrowser } from "../../src/render/find-browser.ts";

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 800 };
const WAIT_MS = 60_000;

/** Text that runs or loads something wherever it is taken for markup. `checkView` and the test's end look for its effects. */
export const HOSTILE = `"'></title></textarea><img data-hostile src=/hostile onerror=alert(1)><script>alert(2)</script>`;

let launching: Promise<import("playwright-core").Browser> | undefined;

/** One browser serves all the tests of a process, and ends with it. */
function sharedBrowser() {
  launching ??= (async () => {
    const executablePath = await findBrowser({ browserPath: process.env.SCRAPAI_BROWSER, env: process.env });
    const { chromium } = await import("playwright-core");
    return chromium.launch({ executablePath, args: [FEWER_FEATURES] });
  })();
  return launching;
}

function watchForMishaps(page, origin) {
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(`threw ${error.stack}`));
  page.on("console", (message) => {
    const isOurPage = !/\/api\/v1\//.test(message.location().url);
    if (isOurPage && /Content Security Policy|Trusted/i.test(message.text())) mishaps.push(message.text());
  });
  page.on("dialog", (dialog) => {
    if (dialog.type() !== "beforeunload") mishaps.push(`ran a script that said ${dialog.message()}`);
    return dialog.accept();
  });
  page.on("request", (request) => {
    const url = new URL(request.url());
    const isElsewhere = url.protocol.startsWith("http") && url.origin !== origin;
    if (isElsewhere || url.pathname === "/hostile") mishaps.push(`asked for ${url}`);
  });
  return mishaps;
}

/** Gives Playwright's `page`, signed in and at the view's address. `page.visit(address)` goes to another. */
export async function webPageOf(api, address = "/", { token = api.token } = {}) {
  const options = { viewport: DESKTOP, locale: "en-GB", timezoneId: "UTC", reducedMotion: "reduce" };
  const context = await (await sharedBrowser()).newContext(options);
  context.setDefaultTimeout(WAIT_MS);
  const page = await context.newPage();
  const mishaps = watchForMishaps(page, api.url);
  onTestFinished(async ({ task }) => {
    const hasFailed = task.result?.state === "fail";
    if (hasFailed) console.log(`The page at ${page.url()}:\n${await page.locator("body").ariaSnapshot()}`);
    await context.close();
    expect(mishaps).toEqual([]);
  });
  await page.goto(`${api.url}/${token ? `?token=${token}` : ""}#${address}`);
  return Object.assign(page, { visit: (other) => page.goto(`${api.url}/#${other}`) });
}

async function seriousFaults(page, rules) {
  // Loading axe costs more than running it, so a page that has it gets an empty script in its place.
  const axeSource = (await page.evaluate(() => "axe" in window)) ? ";" : undefined;
  // axe hangs on a frame without scripts. Its legacy mode saves opening a second page.
  const options = { iframes: false, resultTypes: ["violations"] };
  const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options(options);
  const { violations } = await (rules ? axe.withRules(rules) : axe).exclude("iframe").analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** `SCREENSHOTS=FOLDER` keeps a picture of every checked view, in both themes and at both widths. */
async function keepPictures(page, name, width) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(folder, `${name}-${width}-${colorScheme}.png`), fullPage: true });
  }
}

/** What is on the screen has no serious fault for axe in either theme, holds no hostile markup, and fits a phone. */
export async function checkView(page, name, { fitsPhone = true } = {}) {
  await page.locator("[aria-busy=true]:visible").first().waitFor({ state: "detached" });
  expect(await page.locator("[data-hostile]").count(), `${name}: hostile markup`).toBe(0);
  expect(await seriousFaults(page), `${name}, light`).toEqual([]);
  await page.emulateMedia({ colorScheme: "dark" });
  // Only colours differ between the themes.
  expect(await seriousFaults(page, ["color-contrast", "link-in-text-block"]), `${name}, dark`).toEqual([]);
  await page.emulateMedia({ colorScheme: "light" });
  await keepPictures(page, name, "desktop");
  if (!fitsPhone) return;
  await page.setViewportSize(PHONE);
  await keepPictures(page, name, "phone");
  const widthNeeded = () => page.evaluate(() => document.documentElement.scrollWidth);
  await expect.poll(widthNeeded, { message: `${name} on a phone`, timeout: 5000 }).toBeLessThanOrEqual(PHONE.width);
  await page.setViewportSize(DESKTOP);
}
