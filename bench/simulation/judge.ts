// What a consumer of `changes` must hold, worked out from the sites' true histories and the schedule alone.
import { revisionLine } from "./pages.ts";
import { DAY_MS, morningOf, type Site, type Story, stateOn } from "./world.ts";

export const REVISIT_AFTER = ["1h", "1d", "7d"];
const AGES_MS = [1, 24, 7 * 24].map((hours) => hours * 3_600_000);

export interface Held {
  content: string;
  firstSeenAt: number;
  isRemoved: boolean;
}

/** The days on which the item's revisits are due when the crawl begins. */
const dueDays = ({ firstSeenAt }: Held) => AGES_MS.map((age) => Math.ceil((firstSeenAt + age - morningOf(0)) / DAY_MS));

/** `wholeDays` are those on which the site was up and a crawl ran to its end. */
export function judge(
  story: Story,
  held: Held | undefined,
  wholeDays: number[],
  lastDay: number,
): "exact" | "unknowable" | "wrong" {
  const wholeFrom = (day: number) => wholeDays.find((whole) => whole >= day);
  const foundBy = wholeFrom(story.published);
  if (!held) {
    if (foundBy !== undefined && stateOn(story, foundBy) !== "removed") return "wrong";
    return stateOn(story, lastDay) === "removed" ? "exact" : "unknowable";
  }
  if (foundBy !== undefined && held.firstSeenAt >= morningOf(foundBy + 1)) return "wrong";
  const shows = (day: number) => {
    const state = stateOn(story, day);
    return state === "removed" ? held.isRemoved : !held.isRemoved && held.content.includes(revisionLine(state));
  };
  if (shows(lastDay)) return "exact";
  const visits = dueDays(held).flatMap((due) => wholeFrom(due) ?? []);
  let knownOn = Math.max(Math.floor((held.firstSeenAt - morningOf(0)) / DAY_MS), ...visits);
  // A 404 counts when it is seen twice.
  const { removed } = story;
  const firstMiss = removed?.status === 404 ? visits.find((day) => day >= removed.day) : undefined;
  if (firstMiss !== undefined && wholeFrom(firstMiss + 1) === undefined) knownOn = story.published;
  for (let day = knownOn; day < lastDay; day++) if (shows(day)) return "unknowable";
  return "wrong";
}

/** Nothing is new, no revisit is due, and the days before left nothing to catch up on. */
export function isQuiet(site: Site, day: number, heldOf: (story: Story) => Held | undefined, wholeDays: number[]) {
  const isBusy = (story: Story) => {
    const held = heldOf(story);
    const isDue = held !== undefined && dueDays(held).includes(day);
    const awaitsSecondLook = held?.isRemoved === false && stateOn(story, day) === "removed";
    return story.published === day || isDue || awaitsSecondLook;
  };
  return [day - 2, day - 1, day].every((one) => wholeDays.includes(one)) && !site.stories.some(isBusy);
}
