import { ConfigError } from "../core/errors.ts";

export interface ProxyServer {
  /** Without credentials, so that it may be shown. */
  origin: string;
  /** The Proxy-Authorization header. */
  authorization: string | undefined;
}

type Environment = (name: string) => string | undefined;

const PARTS = ["USERNAME", "PASSWORD", "HOST", "PORT"];
const AUTOMATIC = ["datacenter", "residential"];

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
  const login =
    credentials ??
    (url.username &&
      new URLSearchParams(`login=${`${url.username}:${url.password}`.replace(/[+&]/g, encodeURIComponent)}`).get(
        "login",
      ));
  return { origin: url.origin, authorization: login ? `Basic ${Buffer.from(login).toString("base64")}` : undefined };
}

function configured(name: string, environment: Environment): ProxyServer | undefined {
  const prefix = `${name.toUpperCase()}_PROXY_`;
  const url = environment(`${prefix}URL`);
  if (url) return proxyOf(`${prefix}URL`, url);
  const [user, password, host, port] = PARTS.map((part) => environment(prefix + part));
  const missing = PARTS.filter((part) => !environment(prefix + part));
  if (missing.length === PARTS.length) return undefined;
  if (missing.length === 0) return proxyOf(`${prefix}HOST`, `${host}:${port}`, `${user}:${password}`);
  throw new ConfigError({
    key: missing.map((part) => prefix + part).join(", "),
    problem: "not set",
    fix: `Set all four parts, or ${prefix}URL.`,
  });
}

/** A crawl that was meant to use a proxy must never go without. @throws ConfigError */
export function findProxy(type: string, environment: Environment): ProxyServer {
  const names = type === "auto" ? AUTOMATIC : [type];
  for (const name of names) {
    const proxy = configured(name, environment);
    if (proxy) return proxy;
  }
  const variables = names.map((name) => `${name.toUpperCase()}_PROXY_URL`).join(" or ");
  throw new ConfigError({
    key: "PROXY_TYPE",
    problem: `no "${type}" proxy is configured`,
    fix: `Set ${variables} in the environment or in .env.`,
  });
}
