// Settings that a spider file may hold although nothing here acts on them.
import type { Problem } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import { SETTING_NAMES } from "./settings.ts";
import { isSwitchedOff } from "./values.ts";

const EVASION = /^(?:CLOUDFLARE|CF|CURL_CFFI)_/;

export const NO_EVASION = "scrapai reports bot checks and does not evade them";

export function warningForSetting(name: string, value: unknown): Problem | undefined {
  const key = `settings.${name}`;
  if (EVASION.test(name)) return isSwitchedOff(value) ? undefined : { key, problem: `ignored: ${NO_EVASION}` };
  const guess = nearest(name, SETTING_NAMES);
  return { key, problem: "unknown setting, ignored", fix: guess && `Did you mean "${guess}"?` };
}
