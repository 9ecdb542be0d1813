import { isIP } from "node:net";
import { hostOf } from "../core/urls.ts";

function withAndWithoutWww(host: string): string[] {
  if (isIP(host)) return [host];
  return [host, host.startsWith("www.") ? host.slice("www.".length) : `www.${host}`];
}

const hostsOf = (urls: readonly string[]) => [...new Set(urls.map((url) => hostOf(new URL(url))))];

/** The host with its port, and without `www.`. */
const siteOf = (url: URL) => url.host.replace(/^www\./, "");

/** The hosts that a spider may crawl, and those that it names and that may therefore be private. */
export class Scope {
  /** These include their subdomains. */
  readonly domains: readonly string[];
  readonly #own: Set<string>;
  readonly #called: Set<string>;
  readonly #startSites: Set<string>;
  readonly #allowedDomains: readonly string[];

  /** `calledUrls` are AJAX endpoints: named, but not crawled, and given none of the spider's headers. */
  constructor(startUrls: readonly string[], allowedDomains: readonly string[], calledUrls: readonly string[] = []) {
    const startHosts = hostsOf(startUrls);
    this.domains = allowedDomains.length > 0 ? allowedDomains : startHosts;
    this.#own = new Set([...startHosts.flatMap(withAndWithoutWww), ...allowedDomains]);
    this.#called = new Set(hostsOf(calledUrls));
    this.#startSites = new Set(startUrls.map((url) => siteOf(new URL(url))));
    this.#allowedDomains = allowedDomains;
  }

  names(host: string): boolean {
    return this.#own.has(host) || this.#called.has(host);
  }

  allows(host: string): boolean {
    return this.#own.has(host) || this.domains.some((domain) => host.endsWith(`.${domain}`));
  }

  /** Unlike `allows`, this takes no subdomain but `www.`, and a start URL's host on that URL's port alone. */
  allowsExactly(url: URL): boolean {
    return this.#startSites.has(siteOf(url)) || this.#allowedDomains.includes(hostOf(url));
  }
}
