// Finds the parts of a URL that are, or may be, a session id.

/** Server software gives these names to nothing else. */
const SURE_NAME = /^(?:phpsessid|jsessionid|aspsessionid\w*|asp\.net_sessionid|cfid|cftoken|oscsid|zenid)$/i;
/** `sid` is as often a story's id, and `session` a parliament's, so only the pages can tell. */
const LIKELY_NAME = /sess|(?:^|[_-]|^[a-z]|trk)sid$|^s$|token$|nonce$/i;
/** Spares nearly all URLs a closer look. */
const ANY_SIGN = /[?&;][^?&;=/]*(?:sess|id|token|nonce)[^?&;=/]*=|[?&;]s=|\/\(S\(/i;
/** A parameter of the query, or of the path as in `/a;jsessionid=1`, or ASP.NET's `/(S(1))/a`. */
const PARAMETER = /[?&]([\w.-]+)=([^&#\s]*)|;([\w.-]+)=([^;&?#/\s]*)|\/\(S\((\w+)\)\)(?=\/)/g;
const ASP_NET_NAME = "(S(";
const RANDOM_VALUE = /^(?:[\w%.,=-]{16,}|(?=.*\d)[\w-]{8,})$/;

export interface SessionId {
  /** As the URL spells it. */
  name: string;
  /** Whether its name alone says that it is a session id. */
  isSure: boolean;
  /** Whether its value is too long to be a number that the site counts its pages by. */
  isRandom: boolean;
  start: number;
  end: number;
}

/** The parameters that may be session ids, in their order. */
export function sessionIdsIn(url: string): SessionId[] {
  if (!ANY_SIGN.test(url)) return [];
  const found: SessionId[] = [];
  for (const match of url.matchAll(PARAMETER)) {
    const name = match[1] ?? match[3] ?? ASP_NET_NAME;
    const isSure = name === ASP_NET_NAME || SURE_NAME.test(name);
    const isRandom = RANDOM_VALUE.test(match[2] ?? match[4] ?? match[5] ?? "");
    // A short `s` is a search.
    if (isSure || (LIKELY_NAME.test(name) && (isRandom || name !== "s")))
      found.push({ name, isSure, isRandom, start: match.index, end: match.index + match[0].length });
  }
  return found;
}

/** The URL without those of its `sessionIdsIn` that `isChosen`. The rest stays as it is written. */
export function withoutSessionIds(url: string, isChosen: (id: SessionId) => boolean = () => true): string {
  let rest = url;
  for (const { start, end } of sessionIdsIn(url).filter(isChosen).reverse()) {
    const passesOnMark = rest[start] === "?" && rest[end] === "&";
    rest = passesOnMark ? rest.slice(0, start + 1) + rest.slice(end + 1) : rest.slice(0, start) + rest.slice(end);
  }
  return rest;
}

export const withoutSureSessionIds = (url: string) => withoutSessionIds(url, ({ isSure }) => isSure);

/** The URL without the session ids that have been taken out of its key. */
export function spelledLike(key: string, url: string): string {
  const kept = sessionIdsIn(key).map(({ name }) => name);
  return withoutSessionIds(url, ({ name }) => !kept.includes(name));
}

/** For reading a URL's numbers and dates, which the digits of a long id would pass for. */
export const withoutRandomIds = (url: string) => withoutSessionIds(url, ({ isSure, isRandom }) => isSure || isRandom);
