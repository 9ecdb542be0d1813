// Keeps web pages of other origins out. A page can make a browser send requests to loopback, and by DNS rebinding read
// the replies, but it cannot choose their Host or Origin.
import { BlockList, isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { ConfigError, ScrapaiError } from "../../app/index.ts";
import type { HttpContext, HttpEnv } from "../parts.ts";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"];
const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  return host === "localhost" || LOOPBACK.check(host, isIP(host) === 6 ? "ipv6" : "ipv4");
}

export function urlOf(host: string, port: number): URL {
  const [withoutZone = ""] = host.split("%");
  return new URL(`http://${isIP(withoutZone) === 6 ? `[${withoutZone}]` : host}:${port}`);
}

/** @throws ConfigError */
export function checkPublicUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url;
  throw new ConfigError({
    key: "--public-url",
    problem: `"${text}" is not a scheme with a host`,
    fix: "Write it like https://scrapai.example.org, without a path.",
  });
}

/** A server that listens on every interface is also reached by each one's address, which no DNS can rebind. */
function connectedUrl({ env }: HttpContext): URL[] {
  const { localAddress, localPort } = env.incoming.socket;
  return localAddress && localPort ? [urlOf(localAddress.replace(/^::ffff:/, ""), localPort)] : [];
}

/** Host and Origin must each be one of our addresses exactly, port and all. */
export function onlyOwnAddresses(host: string, port: number, publicUrls: URL[]): MiddlewareHandler<HttpEnv> {
  const known = [...publicUrls, ...[host, ...LOOPBACK_NAMES].map((name) => urlOf(name, port))];
  return async (context, next) => {
    const own = [...known, ...connectedUrl(context)];
    const givenHost = context.req.header("host")?.toLowerCase();
    const reached = own.find((url) => url.host === givenHost);
    const advice = "If a proxy serves it under that address, start the server with --public-url.";
    if (!reached) throw new ScrapaiError("foreign_host", `The Host header does not name this server. ${advice}`);
    const origin = context.req.header("origin");
    if (origin !== undefined && !own.some((url) => url.origin === origin))
      throw new ScrapaiError("foreign_origin", `A page of another origin may not call this server. ${advice}`);
    context.set("origin", reached.origin);
    await next();
  };
}
