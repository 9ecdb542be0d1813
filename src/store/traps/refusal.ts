import type { FoundLink } from "../frontier.ts";

/** Refuses the links that are `inTrap`. A link that is refused already keeps its own reason. */
export function refusing(
  links: readonly FoundLink[],
  inTrap: (link: FoundLink) => boolean,
  message: string,
): FoundLink[] {
  return links.map((link) =>
    link.route && inTrap(link)
      ? { url: link.url, key: link.key, refusal: { code: "trap", message }, callback: link.route.callback }
      : link,
  );
}
