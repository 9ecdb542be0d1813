// From the operator's `--allow-private` to a caller's rights.
import { isIPv6 } from "node:net";
import type { CallerRights } from "../../core/caller.ts";
import { ConfigError } from "../../core/errors.ts";

const HOST_AND_PORT = /^(?<host>\[[\da-f:.]+\]|[^\s*/\\:?#@,;.[][^\s*/\\:?#@,;]*)(?::(?<port>\d+))?$/i;

/** As a parsed URL spells it, which is what a request is compared with. */
function privateHostOf(written: string): string {
  const entry = isIPv6(written) ? `[${written}]` : written;
  const { host, port } = HOST_AND_PORT.exec(entry)?.groups ?? {};
  const url = host === undefined ? null : URL.parse(`http://${entry}`);
  if (url) return url.hostname.replace(/\.$/, "") + (port === undefined ? "" : `:${Number(port)}`);
  throw new ConfigError({
    key: "--allow-private",
    problem: `"${written}" is not a host, or a host with a port`,
    fix: "Write it like wiki.internal or 10.0.0.5:8080. Name each host: there are no ranges or wildcards.",
  });
}

/** @throws ConfigError */
export function checkCallerRights({ privateHosts, ownPorts }: CallerRights): CallerRights {
  return { privateHosts: [...new Set(privateHosts.map(privateHostOf))].sort(), ownPorts };
}
