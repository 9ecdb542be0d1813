// The screen that a scrape is rendered on, and its picture.
import type { DocumentWarning } from "../../extract/document/document.ts";
import { SCRAPE_LIMITS } from "./limits.ts";
import type { Screen } from "./requests.ts";
import type { ScrapeOptions } from "./schemas.ts";

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 800 };
/** Where a PNG's header has the picture's height. */
const PNG_HEIGHT_AT = 20;

const viewportOf = ({ screenshot, mobile }: ScrapeOptions) => screenshot?.viewport ?? (mobile ? PHONE : DESKTOP);

export function screenOf(options: ScrapeOptions): Screen {
  const viewport = viewportOf(options);
  if (!options.screenshot) return { viewport };
  const mostScreens = Math.floor(SCRAPE_LIMITS.maxScreenshotHeight / viewport.height);
  return { viewport, screenshotScreens: options.screenshot.fullPage ? mostScreens : 1 };
}

export function screenshotWarnings(png: Buffer | undefined, options: ScrapeOptions): DocumentWarning[] {
  if (!options.screenshot) return [];
  if (!png) return [{ code: "no_screenshot", message: "There is no screenshot, since this reply is not rendered." }];
  const height = png.readUInt32BE(PNG_HEIGHT_AT);
  const isAtLimit = height >= (screenOf(options).screenshotScreens ?? 1) * viewportOf(options).height;
  if (!options.screenshot.fullPage || !isAtLimit) return [];
  return [{ code: "cut_short", message: `The screenshot ends after ${height} pixels.` }];
}

export const asDataUrl = (png: Buffer) => `data:image/png;base64,${png.toString("base64")}`;
