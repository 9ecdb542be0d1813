// Where a caller's request may go. A caller names hosts too, so only the operator's list can open a private one.
import { isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import ipaddr from "ipaddr.js";
import type { CallerRights } from "../core/caller.ts";
import { PageError } from "../core/errors.ts";
import { type AddressPolicy, type Destination, isPublicAddress } from "./addresses.ts";

function isOfThisMachine(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  if (["loopback", "unspecified"].includes(parsed.range())) return true;
  const bytes = String(parsed.toByteArray());
  const interfaces = Object.values(networkInterfaces()).flatMap((found) => found ?? []);
  return interfaces.some((own) => String(ipaddr.process(own.address).toByteArray()) === bytes);
}

const asInUrl = (host: string) => (isIPv6(host) ? `[${host}]` : host);

function isListed({ privateHosts }: CallerRights, { host, port }: Destination): boolean {
  return privateHosts.includes(asInUrl(host)) || privateHosts.includes(`${asInUrl(host)}:${port}`);
}

/** A refusal does not say which address a name has, since that would map the operator's network. */
export function callersPolicy(rights: CallerRights): AddressPolicy {
  const refused = (message: string) => new PageError("private_address", message);
  return {
    trusts: () => false,
    refusal(destination, address) {
      const authority = `${asInUrl(destination.host)}:${destination.port}`;
      if (rights.ownPorts.includes(destination.port) && isOfThisMachine(address))
        return refused(`${authority} is this server itself, to which no request may be sent`);
      if (isPublicAddress(address) || isListed(rights, destination)) return undefined;
      return refused(`${authority} has a private address; the server's operator can open it with --allow-private`);
    },
  };
}
