const TRACKING_PARAMETER =
  /^(?:utm_.*|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|msclkid|yclid|twclid|ttclid|igshid|srsltid|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc|_hsmi|vero_id|oly_anon_id|oly_enc_id)$/i;

/** An absolute http(s) URL without credentials, or nothing for `mailto:`, `javascript:` and what does not parse. */
export function webUrl(reference: string, base?: string | null): URL | undefined {
  const url = URL.parse(reference, base ?? undefined);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return undefined;
  if (url.username || url.password) {
    url.username = "";
    url.password = "";
  }
  return url;
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf("#");
  return hash < 0 ? url : url.slice(0, hash);
}

/** The path and what follows it, of an absolute URL in its normal spelling. */
export const afterHost = (url: string) => url.slice(url.indexOf("/", "https://".length));

/** The host as a resolver or an allow-list wants it: no brackets around IPv6, no final dot. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.$/g, "");
}

// Parameters are kept as written: URLSearchParams would spoil bytes that are not UTF-8.
function splitQuery(url: string, ignored: readonly string[]): { path: string; parameters: string[] } {
  const bare = withoutFragment(url);
  const mark = bare.indexOf("?");
  if (mark < 0) return { path: bare, parameters: [] };
  const parameters = bare
    .slice(mark + 1)
    .split("&")
    .filter((parameter) => {
      const name = nameOf(parameter);
      return parameter !== "" && !TRACKING_PARAMETER.test(name) && !ignored.includes(name);
    });
  return { path: bare.slice(0, mark), parameters };
}

function nameOf(parameter: string): string {
  return parameter.split("=", 1)[0] ?? "";
}

function joinQuery(path: string, parameters: string[]): string {
  return parameters.length > 0 ? `${path}?${parameters.join("&")}` : path;
}

/** The URL that an item is stored under: no fragment and no tracking parameters. */
export function cleanUrl(url: string, ignoredParameters: readonly string[] = []): string {
  const { path, parameters } = splitQuery(url, ignoredParameters);
  return joinQuery(path, parameters);
}

function normalizeEscapes(url: string): string {
  return url.replace(/%[0-9a-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w~-]/.test(character) ? character : escaped.toUpperCase();
  });
}

/**
 * What makes two URLs one page: `cleanUrl`, with parameters in order of name and one spelling of each escape.
 * Keys are stored, so a change here needs a migration.
 */
export function urlKey(url: string, ignoredParameters: readonly string[] = []): string {
  const { path, parameters } = splitQuery(url.includes("%") ? normalizeEscapes(url) : url, ignoredParameters);
  // Repeats of one name keep their order, which can carry meaning.
  parameters.sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
  return joinQuery(path, parameters);
}
