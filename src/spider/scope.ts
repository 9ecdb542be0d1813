import { isIP } from "node:net";
import { hostOf } from "../core/urls.ts";

function withAndWithoutWww(host: string): string[] {
  if (isIP(host)) return [host];
  return [host, host.startsWith("www.") ? host.slice("www.".length) : `www.${host}`];
}

const hostsOf = (urls: readonly string[]) => [...new Set(urls.map((url) => hostOf(new URL(url))))];

/** The hosts that a spider may crawl, and those that it names and that may therefore be private. */
export class Scope {
  /** These include their subdomains. */
  readonly domains: readonly string[];
  readonly #own: Set<string>;
  readonly #called: Set<string>;

  /** `calledUrls` are AJAX endpoints: named, but not crawled, and given none of the spider's headers. */
  constructor(startUrls: readonly string[], allowedDomains: readonly string[], calledUrls: readonly string[] = []) {
    const startHosts = hostsOf(startUrls);
    this.domains = allowedDomains.length > 0 ? allowedDomains : startHosts;
    this.#own = new Set([...startHosts.flatMap(withAndWithoutWww), ...allowedDomains]);
    this.#called = new Set(hostsOf(calledUrls));
  }

  names(host: string): boolean {
    return this.#own.has(host) || this.#called.has(host);
  }

  allows(host: string): boolean {
    return this.#own.has(host) || this.domains.some((domain) => host.endsWith(`.${domain}`));
  }
}
