// Rewrites the addresses in a style sheet. It is for the copy's looks: the copy's policy stops any address that this misses.

export type Reference = { kind: "import" | "file"; address: string };

// No part of these can match in two ways, so they take time in proportion to the sheet.
const quotedBy = (quote: string) => String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}`;
const STRING = `${quotedBy('"')}|${quotedBy("'")}`;
const BARE_SIGNS = String.raw`[^()"'\\\s]*`;
const BARE_ADDRESS = String.raw`(?![\s)])${BARE_SIGNS}(?:\\(?:[\da-f]{1,6} (?![\s)])|[^])${BARE_SIGNS})*`;
const URL_TOKEN = String.raw`url\(\s*(?:(?:${STRING}|${BARE_ADDRESS})\s*)?\)`;
/** Comments and strings are matched too, so that nothing within them is taken for an address. */
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>/\*[^]*?(?:\*/|$))`,
    String.raw`@import\s*(?<imported>${URL_TOKEN}|${STRING})`,
    String.raw`(?<namespace>@namespace\s+(?:[\w-]+\s+)?${URL_TOKEN})`,
    `(?<file>${URL_TOKEN})`,
    String.raw`(?<imageSet>image-set\(\s*)(?<firstImage>${STRING})[^()]*\)`,
    String.raw`(?<link>:(?:any-)?link(?![\w-])|\[href(?![\w-]))`,
    STRING,
    String.raw`\\[^]`,
  ].join("|"),
  "gi",
);

const MAX_CODE_POINT = 0x10ffff;

function addressIn(token: string): string {
  const inner = token.replace(/^url\(|\)$/gi, "").trim();
  const written = /^["']/.test(inner) ? inner.slice(1, -1) : inner;
  return written.replace(/\\(?:([\da-f]{1,6})\s?|\n|(.))/gis, (_escape, hex: string | undefined, sign = "") =>
    hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), MAX_CODE_POINT)) : sign,
  );
}

/** A fragment names a part of the page itself, such as a gradient. */
const needsNoRequest = (address: string) => /^\s*(?:data:|#)/i.test(address);

/**
 * `replace` gives a `data:` address for each reference, or nothing if its file is missing. The copy's links have
 * `data-href` for `href`, so selectors of links are rewritten too.
 */
export function rewriteCss(css: string, replace: (reference: Reference) => string | undefined): string {
  function urlFor(kind: Reference["kind"], token: string): string {
    const address = addressIn(token);
    return needsNoRequest(address) ? token : `url("${replace({ kind, address }) ?? "data:,"}")`;
  }
  return css.replace(TOKEN, (token: string, ...rest: unknown[]) => {
    const { comment, imported, file, imageSet, firstImage, link } = rest.at(-1) as Record<string, string | undefined>;
    if (comment) return "/**/";
    if (imported) return `@import ${urlFor("import", imported)}`;
    if (file) return urlFor("file", file);
    if (firstImage) return `${imageSet}${urlFor("file", firstImage)})`;
    if (link) return link.startsWith("[") ? "[data-href" : "[data-href]";
    return token;
  });
}

export function referencesIn(css: string): Reference[] {
  const references: Reference[] = [];
  rewriteCss(css, (reference) => void references.push(reference));
  return references;
}
