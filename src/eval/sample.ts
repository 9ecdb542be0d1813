import { hashText, mix } from "../core/random.ts";

export interface SamplePage {
  url: string;
  /** The `source` that won, or the reason that none did. */
  verdict: string;
  chars: number;
}

/** Pages with the same shape of URL mostly share a template. */
function sectionOf(url: string): string {
  const { host, pathname } = new URL(url);
  const parts = pathname.split("/").slice(1);
  return `${host} ${parts.length} ${parts.length > 1 ? parts[0]?.replace(/\d+/g, "0") : ""}`;
}

/** Takes one from each group in turn, so that small groups are not crowded out. */
function inTurns<T>(values: readonly T[], groupOf: (value: T) => string): T[] {
  const taken = new Map<string, number>();
  const turns = values.map((value) => ({
    value,
    turn: taken.set(groupOf(value), (taken.get(groupOf(value)) ?? 0) + 1).get(groupOf(value)) as number,
  }));
  return turns.sort((a, b) => a.turn - b.turn).map(({ value }) => value);
}

/** The shortest and the longest, then pages of each verdict, section and order of length in turn. The draw is repeatable. */
export function variedSample<Page extends SamplePage>(pages: readonly Page[], count: number): Page[] {
  const rank = ({ url }: Page) => mix(hashText(url));
  const shuffled = pages.toSorted((a, b) => rank(a) - rank(b));
  const byLength = shuffled.filter(({ chars }) => chars > 0).sort((a, b) => a.chars - b.chars);
  const mixed = inTurns(shuffled, ({ url, verdict, chars }) => `${verdict} ${sectionOf(url)} ${String(chars).length}`);
  const eachVerdict = new Map(mixed.toReversed().map((page) => [page.verdict, page]));
  return [...new Set([...eachVerdict.values(), ...byLength.slice(0, 1), ...byLength.slice(-1), ...mixed])].slice(
    0,
    count,
  );
}
