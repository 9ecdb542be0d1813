// Tells a date archive that ends, and is worth following, from a calendar that has a next month for ever.
import type { JudgedGroup } from "../judge/kinds.ts";
import type { UrlGroup } from "../urls/groups.ts";
import { patternOf } from "../urls/shape.ts";
import { afterHost } from "../urls/url-parts.ts";
import type { Explorer } from "./explorer.ts";
import { unlessPageFails } from "./site-reader.ts";

const YEAR_IN_URL = /(?<=[/=].*[/=])(?:19|20)\d\d/;
const FAR_YEAR = "2087";
const NEAR_FAR_YEAR = /[/=]208[678]/;
/** A day's page, or one that calls itself a calendar, is never worth following, so it is not tried. */
const DAY_OR_CALENDAR = /\d{4}[-/]\d\d?[-/]\d\d?|calend|kalend/i;

const firstUrlOf = ({ urls }: UrlGroup) => urls[0] ?? "";

export class DateArchives {
  readonly #explorer: Explorer;
  /** For the pattern of each archive that has been tried, whether it ends. */
  readonly #ends = new Map<string, boolean>();

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
  }

  isKnownToEnd(archive: UrlGroup): boolean {
    return this.#ends.get(patternOf(archive)) === true;
  }

  /** An archive that has been sampled, and that is still to be tried. */
  untriedAmong(groups: readonly JudgedGroup[]): JudgedGroup | undefined {
    const mayEnd = (group: JudgedGroup) =>
      group.kind === "calendar" && group.sampledKinds.size > 0 && !DAY_OR_CALENDAR.test(afterHost(firstUrlOf(group)));
    return groups.find((group) => mayEnd(group) && !this.#ends.has(patternOf(group)));
  }

  async tryFarYear(archive: UrlGroup): Promise<void> {
    this.#ends.set(patternOf(archive), await this.#endsBeforeFarYear(firstUrlOf(archive)));
  }

  /** Asks for the same page in a far year. An archive that links on from there has no end. */
  async #endsBeforeFarYear(url: string): Promise<boolean> {
    const farUrl = url.replace(YEAR_IN_URL, FAR_YEAR);
    if (farUrl === url) return false;
    const far = await unlessPageFails(this.#explorer.fetch(farUrl));
    const links = far ? this.#explorer.linksOf(far.profile.page) : [];
    return !links.some((link) => NEAR_FAR_YEAR.test(afterHost(link)));
  }
}
