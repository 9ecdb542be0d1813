import { isIP } from "node:net";
import { hostOf } from "../core/urls.ts";

function withAndWithoutWww(host: string): string[] {
  if (isIP(host)) return [host];
  return [host, host.startsWith("www.") ? host.slice("www.".length) : `www.${host}`];
}

/** The hosts that a spider may crawl, and those that it names and that may therefore be private. */
export class Scope {
  /** These include their subdomains. */
  readonly domains: readonly string[];
  readonly #named: Set<string>;

  constructor(startUrls: readonly string[], allowedDomains: readonly string[]) {
    const startHosts = [...new Set(startUrls.map((url) => hostOf(new URL(url))))];
    this.domains = allowedDomains.length > 0 ? allowedDomains : startHosts;
    this.#named = new Set([...startHosts.flatMap(withAndWithoutWww), ...allowedDomains]);
  }

  names(host: string): boolean {
    return this.#named.has(host);
  }

  allows(host: string): boolean {
    return this.names(host) || this.domains.some((domain) => host.endsWith(`.${domain}`));
  }
}
