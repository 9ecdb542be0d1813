// Settings that a spider file may hold although nothing here acts on them.
import type { Problem } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import { SETTING_NAMES } from "./settings.ts";
import { isSwitchedOff, NOT_SUPPORTED } from "./values.ts";

/** A crawl without these would fetch other pages, store other fields, or show the user's own address. */
const ESSENTIAL = new Set([
  "USE_SITEMAP",
  "GENERATED_URLS",
  "PAGINATED_LISTINGS",
  "FIELDS",
  "FIELD_EXTRACT",
  "PROXY_FROM_START",
  "SESSION",
]);
const HARMLESS = new Set([
  "HTTPCACHE_ENABLED",
  "PDF_MODE",
  "PROXY_TYPE",
  "SITEMAP_SINCE",
  "SITEMAP_FOLLOW_LINKS",
  "SESSION_EXPIRED_SIGNAL",
]);
const EVASION = /^(?:CLOUDFLARE|CF|CURL_CFFI)_/;

export function judgeOtherSetting(name: string, value: unknown): (Problem & { fatal: boolean }) | undefined {
  const key = `settings.${name}`;
  const proxyType = name === "PROXY_TYPE" ? String(value).toLowerCase() : undefined;
  if (proxyType === "auto" || proxyType === "none") return undefined;
  const isKnown = ESSENTIAL.has(name) || HARMLESS.has(name) || EVASION.test(name);
  if (isKnown && isSwitchedOff(value)) return undefined;
  if (ESSENTIAL.has(name) || proxyType === "residential")
    return { key, problem: NOT_SUPPORTED, fix: "Remove it.", fatal: true };
  if (EVASION.test(name))
    return { key, problem: "ignored: scrapai reports bot checks and does not evade them", fatal: false };
  if (isKnown) return { key, problem: "ignored: this version does not act on it", fatal: false };
  const guess = nearest(name, [...SETTING_NAMES, ...ESSENTIAL, ...HARMLESS]);
  return { key, problem: "unknown setting, ignored", fix: guess && `Did you mean "${guess}"?`, fatal: false };
}
