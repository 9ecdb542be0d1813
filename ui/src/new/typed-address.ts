// An address as people type or paste it.
const WEB_SCHEME = /^(https?)(?::\/*|\/\/)\s*/i;
/** A colon before a digit begins a port. */
const OTHER_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d)/i;
/** Such a host seldom has a certificate. */
const LOCAL_HOST = /^(?:localhost|[\d.]+|\[.*\])$/;

function withScheme(text: string): URL | null {
  const [written, scheme] = WEB_SCHEME.exec(text) ?? [];
  if (written) return URL.parse(`${scheme}://${text.slice(written.length)}`);
  if (OTHER_SCHEME.test(text)) return null;
  const bare = text.replace(/^\/+/, "");
  const plain = URL.parse(`http://${bare}`);
  // An email address would pass for a login, and a single word for a host.
  if (!plain || plain.username) return null;
  const isLocal = LOCAL_HOST.test(plain.hostname) || (plain.port !== "" && plain.port !== "443");
  if (isLocal) return plain;
  return plain.hostname.includes(".") ? URL.parse(`https://${bare}`) : null;
}

/** The whole http or https URL, or undefined if the text is no address. */
export function typedAddress(typed: string): string | undefined {
  const url = withScheme(typed.replace(/^[\s<"'“‘]+|[\s>"”]+$/g, ""));
  // Chromium lets a host have spaces, and escapes them.
  return url && !url.hostname.includes("%") ? url.href : undefined;
}
