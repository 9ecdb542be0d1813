import dns from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { PageError } from "../core/errors.ts";
import { hostOf } from "../core/urls.ts";
import { isDemoSite } from "./demo/host.ts";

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

/** The operator's whole policy: a host that the user did not name must have a public address. */
export function mayConnect(host: string, address: string, isNamed: IsNamed): boolean {
  return isNamed(host) || isPublicAddress(address);
}

/** A host as `hostOf` writes it, with the port that is connected to. */
export interface Destination {
  host: string;
  port: number;
}

export function destinationOf(url: URL): Destination {
  return { host: hostOf(url), port: Number(url.port || (url.protocol === "https:" ? 443 : 80)) };
}

/** Where requests may go. `caller-addresses.ts` has the policy for a caller. */
export interface AddressPolicy {
  /** Whether the host may have any address, so that none need be looked up. */
  trusts(host: string): boolean;
  /** Undefined if the destination may be reached at this address. */
  refusal(destination: Destination, address: string): PageError | undefined;
}

export function operatorsPolicy(isNamed: IsNamed): AddressPolicy {
  return {
    trusts: isNamed,
    refusal({ host }, address) {
      if (mayConnect(host, address, isNamed)) return undefined;
      const subject = host === address ? `${host} is` : `${host} resolves to ${address},`;
      const message = `${subject} a private address; add ${host} to allowed_domains if that is intended`;
      return new PageError("private_address", message);
    },
  };
}

/** Sockets skip the lookup for a literal address, so it is checked apart. */
export function checkLiteralAddress(destination: Destination, policy: AddressPolicy): void {
  const refusal = isIP(destination.host) && policy.refusal(destination, destination.host);
  if (refusal) throw refusal;
}

/** A socket's own lookup, so that the address that is checked is the one that is connected to. */
export function guardedLookup(port: number, policy: AddressPolicy): LookupFunction {
  return (hostname, options, done) => {
    const destination = { host: hostname.replace(/\.$/, ""), port };
    dns.lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const refusals = found.map(({ address }) => policy.refusal(destination, address));
      const allowed = found.filter((_, index) => !refusals[index]);
      const [first] = allowed;
      if (!first) return done(refusals[0] ?? new Error(`${hostname} has no address`), []);
      return options.all ? done(null, allowed) : done(null, first.address, first.family);
    });
  };
}

/**
 * For when the connection is made later or by another, such as a proxy. A name that does not resolve here passes.
 * @throws PageError
 */
export function checkBeforehand({ host, port }: Destination, policy: AddressPolicy): Promise<void> {
  if (policy.trusts(host) || isDemoSite({ host, port })) return Promise.resolve();
  return new Promise((resolve, reject) =>
    guardedLookup(port, policy)(host, {}, (error) => (error instanceof PageError ? reject(error) : resolve())),
  );
}

/**
 * For `autoSelectFamilyAttemptTimeout`: how long each of a host's addresses but the last may take to connect. Node drops
 * an attempt after 250 ms by default, which is less than a distant host needs. This allows for one lost packet.
 */
export const ADDRESS_ATTEMPT_MS = 2500;
