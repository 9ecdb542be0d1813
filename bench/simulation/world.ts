// Sites whose whole future is drawn from a seed: what each publishes, corrects and removes, and when it is down.
import type { Random } from "../generators/random.ts";

/** A little over 24 hours, so that no revisit falls due while a crawl is under way, which would leave its day open. */
export const DAY_MS = 24.75 * 3_600_000;
const FIRST_DAY = Date.parse("2025-03-01T06:00:00Z");
const OUTAGES = ["503", "404", "wall", "reset"] as const;
const KINDS = ["listing", "sitemap", "feed"] as const;
const BACK_CATALOGUE = 13;

/** When that day's crawl begins. */
export const morningOf = (day: number) => FIRST_DAY + day * DAY_MS;

export interface Story {
  id: number;
  published: number;
  corrected: number[];
  removed?: { day: number; status: 404 | 410 };
}

export interface Site {
  number: number;
  kind: (typeof KINDS)[number];
  /** A site without them also shows another counter and advertisement on each visit. */
  hasEtags: boolean;
  stories: Story[];
  outages: Map<number, (typeof OUTAGES)[number]>;
}

/** The story's revision on that day. */
export function stateOn({ corrected, removed }: Story, day: number): number | "removed" {
  return removed && removed.day <= day ? "removed" : corrected.filter((at) => at <= day).length;
}

export function drawSite(number: number, days: number, random: Random): Site {
  const isBusy = number % 10 === 0;
  const stories: Story[] = [];
  const outages: Site["outages"] = new Map();
  const publish = (published: number) => {
    const later = () => Math.max(0, published) + random.between(1, 9);
    const story: Story = { id: stories.length, published, corrected: random.chance(0.2) ? [later()] : [] };
    if (random.chance(0.08)) story.removed = { day: later(), status: random.chance(0.5) ? 404 : 410 };
    stories.push(story);
  };
  for (let day = -BACK_CATALOGUE; day < 0; day++) publish(day);
  for (let day = 1; day < days; day++) {
    for (let count = isBusy ? 3 : Number(random.chance(0.1)); count > 0; count--) publish(day);
    if (random.chance(0.05)) outages.set(day, random.pick(OUTAGES));
  }
  return { number, kind: KINDS[number % KINDS.length] as Site["kind"], hasEtags: number % 4 !== 1, stories, outages };
}
