/** Names that an agent carries only in order to look like a browser. */
const BROWSER_NAME = /^(?:mozilla|applewebkit|gecko|chrome|safari|firefox|version|mobile|edg|msie|trident|build)$/;

/** The name at the start of a product, or of a `User-agent` line's value, in lower case and without a version. */
export function productName(text: string): string {
  return /^[^\s/;,()]*/.exec(text.toLowerCase())?.[0] ?? "";
}

/**
 * The names by which robots.txt may address a User-Agent, the likeliest first.
 * `Mozilla/5.0 (compatible; AcmeBot/1.0)` is `acmebot`. Only an agent with no name of its own is `mozilla`.
 */
export function productTokens(userAgent: string): string[] {
  const withoutAddresses = userAgent.replace(/\+?(?:https?:\/\/|www\.)[^\s;)]*/gi, "");
  const products = withoutAddresses.replace(/\([^)]*\)/g, " ").match(/\S+/g) ?? [];
  // A comment also describes the machine. A crawler's name there follows "compatible", or has a version.
  const commented = withoutAddresses.match(/(?<=compatible[;,] ?)[^\s;)]+|(?<=[\s;(])[\w.-]+(?=\/)/gi) ?? [];
  const names = [...products.slice(0, 1), ...commented, ...products].map(productName);
  const own = names.filter((name) => name !== "" && !BROWSER_NAME.test(name));
  return own.length > 0 ? [...new Set(own)] : names.slice(0, 1);
}
