// Finds the proxy that `PROXY_TYPE` names.
import { unescape as decodeEscapes } from "node:querystring";
import { ConfigError } from "../core/errors.ts";
import { destinationOf } from "./addresses.ts";
import { isExempt } from "./no-proxy.ts";

export interface ProxyServer {
  /** Without credentials, so that it may be shown. */
  origin: string;
  /** The Proxy-Authorization header. */
  authorization: string | undefined;
  /** NO_PROXY, for a proxy that comes from HTTPS_PROXY or its like. */
  exempt?: string | undefined;
}

/** Gives a variable's value. */
type Lookup = (name: string) => string | undefined;

const PARTS = ["USERNAME", "PASSWORD", "HOST", "PORT"];
const AUTOMATIC = ["datacenter", "residential"];
/** The proxies that other programs use unasked: HTTPS_PROXY, HTTP_PROXY and ALL_PROXY. */
const CUSTOMARY = ["https", "http", "all"];

/** The variable that is set, if either is. As in curl, lower case comes first. */
function inEitherCase(variable: string, variableNamed: Lookup): string | undefined {
  return [variable, variable.toUpperCase()].find((spelling) => variableNamed(spelling));
}

function exemptHosts(variableNamed: Lookup): string | undefined {
  return variableNamed("no_proxy") ?? variableNamed("NO_PROXY");
}

/** A `%` that begins no escape stays as it is, where `decodeURIComponent` would throw. */
function credentialsIn({ username, password }: URL): string | undefined {
  return username ? decodeEscapes(`${username}:${password}`) : undefined;
}

function proxyOf(key: string, address: string, credentials?: string): ProxyServer {
  const url = URL.parse(address.includes("://") ? address : `http://${address}`);
  // The value holds a password, so it is never repeated.
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new ConfigError({
      key,
      problem: "it is not the address of an http(s) proxy",
      fix: "Write http://USER:PASSWORD@HOST:PORT, with special characters percent-encoded.",
    });
  }
  const login = credentials ?? credentialsIn(url);
  return { origin: url.origin, authorization: login ? `Basic ${Buffer.from(login).toString("base64")}` : undefined };
}

function customary(name: string, variableNamed: Lookup): ProxyServer | undefined {
  const variable = CUSTOMARY.includes(name) && inEitherCase(`${name}_proxy`, variableNamed);
  if (!variable) return undefined;
  return { ...proxyOf(variable, variableNamed(variable) ?? ""), exempt: exemptHosts(variableNamed) };
}

function configured(name: string, variableNamed: Lookup): ProxyServer | undefined {
  const prefix = `${name.toUpperCase()}_PROXY_`;
  const url = variableNamed(`${prefix}URL`);
  if (url) return proxyOf(`${prefix}URL`, url);
  const [user, password, host, port] = PARTS.map((part) => variableNamed(prefix + part));
  const missing = PARTS.filter((part) => !variableNamed(prefix + part));
  if (missing.length === PARTS.length) return customary(name, variableNamed);
  if (missing.length === 0) return proxyOf(`${prefix}HOST`, `${host}:${port}`, `${user}:${password}`);
  throw new ConfigError({
    key: missing.map((part) => prefix + part).join(", "),
    problem: "not set",
    fix: `Set all four parts, or ${prefix}URL.`,
  });
}

/** A crawl that was meant to use a proxy must never go without. @throws ConfigError */
export function findProxy(type: string, variableNamed: Lookup): ProxyServer {
  const names = type === "auto" ? AUTOMATIC : [type];
  for (const name of names) {
    const proxy = configured(name, variableNamed);
    if (proxy) return proxy;
  }
  const variables = names
    .map((name) => `${name.toUpperCase()}_PROXY${CUSTOMARY.includes(name) ? "" : "_URL"}`)
    .join(" or ");
  throw new ConfigError({
    key: "PROXY_TYPE",
    problem: `no "${type}" proxy is configured`,
    fix: `Set ${variables} in the environment or in .env.`,
  });
}

function isExemptUrl(list: string | undefined, url: URL): boolean {
  const { host, port } = destinationOf(url);
  return list !== undefined && isExempt(list, host, port);
}

/** The proxy, unless NO_PROXY has the URL's host. */
export function proxyFor(proxy: ProxyServer | undefined, url: URL): ProxyServer | undefined {
  return isExemptUrl(proxy?.exempt, url) ? undefined : proxy;
}

/** What to tell a user whose other programs would reach these URLs through a proxy. */
export function unusedProxyNotice(urls: readonly string[], variableNamed: Lookup): string | undefined {
  for (const name of CUSTOMARY) {
    const variable = inEitherCase(`${name}_proxy`, variableNamed);
    if (!variable) continue;
    const exempt = exemptHosts(variableNamed);
    if (urls.length > 0 && urls.every((url) => isExemptUrl(exempt, new URL(url)))) return undefined;
    return (
      `${variable} is set, but is not used. To use it, set PROXY_TYPE to "${name}" and PROXY_FROM_START to true ` +
      `(for inspect: --proxy-type ${name}). PROXY_TYPE "none" goes without it, and without this warning.`
    );
  }
  return undefined;
}
