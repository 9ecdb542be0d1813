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
  const names = links.flatMap((link) => {
    // A parameter in the path starts with a semicolon.
    const inQuery = sessionIdsIn(link).filter(({ start }) => link[start] !== ";");
    return inQuery.filter(({ isSure }) => !isSure).map(({ name }) => name);
  });
  const addressCount = (name: string) => new Set(usesOf(name, links).map(({ address }) => address)).size;
  return [...new Set(names)].filter((name) => addressCount(name) >= MIN_ADDRESSES);
}

/** Whether the second fetch links to the same addresses with none of the first one's values. */
export function isRenewed(name: string, first: readonly string[], second: readonly string[]): boolean {
  const before = usesOf(name, first);
  const firstValues = new Set(before.map(({ parameter }) => parameter));
  const secondAddresses = new Set(second.map((link) => withoutSessionIds(link)));
  const linkedAgain = before.filter(({ address }) => secondAddresses.has(address));
  const repeatsValue = usesOf(name, second).some(({ parameter }) => firstValues.has(parameter));
  return linkedAgain.length >= MIN_ADDRESSES && !repeatsValue;
}
