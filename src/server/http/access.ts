// Who may call: a program with the token, or a browser with the cookie that it got for the token.
import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { ScrapaiError } from "../../app/index.ts";
import type { HttpContext, HttpEnv } from "../parts.ts";

const COOKIE_SECONDS = 30 * 24 * 3600;
/** `none` is an address that the user typed or opened from another program. */
const OWN_FETCH_SITES = ["same-origin", "none"];

const digestOf = (text: string) => createHash("sha256").update(text).digest();

/** It takes the same time wherever the two differ. */
export function isSameSecret(given: string | undefined, secret: string): boolean {
  return given !== undefined && timingSafeEqual(digestOf(given), digestOf(secret));
}

/** Cookies do not know ports, so two servers on one host need two names. */
const cookieName = (context: HttpContext) => `scrapai_${new URL(context.get("origin")).port || "session"}`;

/** The cookie is not the token itself, since a browser also sends it to the host's other ports. */
const cookieFor = (token: string) => createHmac("sha256", token).update("cookie").digest("base64url");

function hasCookie(context: HttpContext, token: string): boolean {
  // A page on another port is of the same site, so its images and frames would carry the cookie, and no Origin.
  const isFromOwnPage = OWN_FETCH_SITES.includes(context.req.header("sec-fetch-site") ?? "none");
  return isFromOwnPage && isSameSecret(getCookie(context, cookieName(context)), cookieFor(token));
}

export function isLetIn(context: HttpContext, token: string): boolean {
  const bearer = /^Bearer +(\S+)$/i.exec(context.req.header("authorization") ?? "")?.[1];
  return isSameSecret(bearer, token) || hasCookie(context, token);
}

const ADVICE = 'Send it as "Authorization: Bearer TOKEN", or open the address that "scrapai serve" printed.';

/** Every route that is added after this needs the token, and so does a path that has no route. */
export function onlyWithToken(token: string): MiddlewareHandler<HttpEnv> {
  return async (context, next) => {
    if (!isLetIn(context, token)) throw new ScrapaiError("unauthorized", `The token is missing or wrong. ${ADVICE}`);
    await next();
  };
}

/** Answers `/?token=…` with a redirect, which takes the token out of the address bar. */
export function exchangeTokenForCookie(token: string): MiddlewareHandler<HttpEnv> {
  return async (context, next) => {
    const given = context.req.query("token");
    if (given === undefined) return next();
    if (!isSameSecret(given, token)) throw new ScrapaiError("unauthorized", `The token is wrong. ${ADVICE}`);
    const secure = context.get("origin").startsWith("https:");
    const options = { httpOnly: true, sameSite: "Strict", secure, maxAge: COOKIE_SECONDS } as const;
    setCookie(context, cookieName(context), cookieFor(token), options);
    return context.redirect("/", 303);
  };
}
