import ipaddr from "ipaddr.js";

function isInRange(host: string, range: string): boolean {
  if (!ipaddr.isValid(host) || !ipaddr.isValidCIDR(range)) return false;
  const address = ipaddr.parse(host);
  const [network, bits] = ipaddr.parseCIDR(range);
  return address.kind() === network.kind() && address.match(network, bits);
}

function covers(entry: string, host: string, port: number): boolean {
  if (entry === "*" || entry === host || isInRange(host, entry)) return true;
  const name = entry.replace(new RegExp(`:${port}$`), "").replace(/^\*?\.|^\[|[\].]$/g, "");
  return host === name || (!ipaddr.isValid(host) && host.endsWith(`.${name}`));
}

/** Whether a NO_PROXY list has the host: by name, by a domain above it, by its address or a range, or by `*`. */
export function isExempt(list: string, host: string, port: number): boolean {
  const entries = list.toLowerCase().match(/[^\s,]+/g) ?? [];
  return entries.some((entry) => covers(entry, host, port));
}
