import dns from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { PageError } from "../core/errors.ts";

/** Whether the user named this host, in the spider file or on the command line. */
export type IsNamed = (host: string) => boolean;

export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  // An IPv6-only network reaches IPv4 hosts through NAT64, which keeps their address in the last four bytes.
  if (parsed instanceof ipaddr.IPv6 && parsed.match(ipaddr.IPv6.parse("64:ff9b::"), 96)) {
    return isPublicAddress(parsed.toByteArray().slice(-4).join("."));
  }
  if (parsed instanceof ipaddr.IPv6 && !parsed.match(ipaddr.IPv6.parse("2000::"), 3)) return false;
  return parsed.range() === "unicast";
}

/** The whole policy: a host that the user did not name must have a public address. */
export function mayConnect(host: string, address: string, isNamed: IsNamed): boolean {
  return isNamed(host) || isPublicAddress(address);
}

function refusal(host: string, address: string): PageError {
  const subject = host === address ? `${host} is` : `${host} resolves to ${address},`;
  return new PageError(
    "private_address",
    `${subject} a private address; add ${host} to allowed_domains if that is intended`,
  );
}

/** Sockets skip the lookup for a literal address, so it is checked apart. */
export function checkLiteralAddress(host: string, isNamed: IsNamed): void {
  if (isIP(host) && !mayConnect(host, host, isNamed)) throw refusal(host, host);
}

/** A socket's own lookup, so that the address that is checked is the one that is connected to. */
export function guardedLookup(isNamed: IsNamed): LookupFunction {
  return (hostname, options, done) => {
    const host = hostname.replace(/\.$/, "");
    dns.lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const allowed = found.filter(({ address }) => mayConnect(host, address, isNamed));
      const [first] = allowed;
      if (!first) return done(refusal(host, found[0]?.address ?? host), []);
      return options.all ? done(null, allowed) : done(null, first.address, first.family);
    });
  };
}

/** A proxy connects by itself, so the name can only be checked beforehand. One that does not resolve here is left to it. */
export function checkBeforeProxy(host: string, isNamed: IsNamed): Promise<void> {
  if (isNamed(host)) return Promise.resolve();
  return new Promise((resolve, reject) =>
    guardedLookup(isNamed)(host, {}, (error) => (error instanceof PageError ? reject(error) : resolve())),
  );
}

/**
 * For `autoSelectFamilyAttemptTimeout`: how long each of a host's addresses but the last may take to connect. Node drops
 * an attempt after 250 ms by default, which is less than a distant host needs. This allows for one lost packet.
 */
export const ADDRESS_ATTEMPT_MS = 2500;
