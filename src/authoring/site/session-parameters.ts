// Tells a session id from a story's id, by two fetches of a page that links with it.
import { sessionIdsIn, withoutSessionIds } from "../../core/session-ids.ts";

/** A box of random stories has new ids at each fetch too, but all for one address. */
const MIN_ADDRESSES = 3;

/** The links that have the parameter: each one's address without it, and the parameter with its value. */
function usesOf(name: string, links: readonly string[]): { address: string; parameter: string }[] {
  return links.flatMap((link) =>
    sessionIdsIn(link)
      .filter((id) => id.name === name)
      .map(({ start, end }) => ({ address: withoutSessionIds(link), parameter: link.slice(start + 1, end) })),
  );
}

/** The parameters of the links' queries whose names do not settle whether they are session ids. */
export function suspectNames(links: readonly string[]): string[] {
  const names = links.flatMap((link) =>
    sessionIdsIn(link).flatMap(({ name, isSure, start }) => (isSure || link[start] === ";" ? [] : name)),
  );
  const addressCount = (name: string) => new Set(usesOf(name, links).map(({ address }) => address)).size;
  return [...new Set(names)].filter((name) => addressCount(name) >= MIN_ADDRESSES);
}

/** Whether the second fetch links to the same addresses with none of the first one's values. */
export function isRenewed(name: string, first: readonly string[], second: readonly string[]): boolean {
  const before = usesOf(name, first);
  const values = new Set(before.map(({ parameter }) => parameter));
  const addresses = new Set(second.map((link) => withoutSessionIds(link)));
  const kept = before.filter(({ address }) => addresses.has(address));
  return kept.length >= MIN_ADDRESSES && !usesOf(name, second).some(({ parameter }) => values.has(parameter));
}
