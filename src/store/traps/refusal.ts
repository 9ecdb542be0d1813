import type { FoundLink } from "../frontier.ts";

/** The links, with those that a rule took and that are `inTrap` refused. */
export function refusing(
  links: readonly FoundLink[],
  inTrap: (link: FoundLink) => boolean,
  message: string,
): FoundLink[] {
  return links.map((link) =>
    link.route && inTrap(link) ? { url: link.url, key: link.key, refusal: { code: "trap", message } } : link,
  );
}
