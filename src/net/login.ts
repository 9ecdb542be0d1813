import { Cookie, CookieJar } from "tough-cookie";
import { z } from "zod";

const cookie = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string(),
  path: z.string().default("/"),
  expires: z.number().default(-1),
  httpOnly: z.boolean().default(false),
  secure: z.boolean().default(false),
  sameSite: z.enum(["Strict", "Lax", "None"]).default("Lax"),
});

/** A saved login, in the form of Playwright's storage state. */
export const loginSchema = z.object({
  cookies: z.array(cookie),
  origins: z
    .array(z.object({ origin: z.string(), localStorage: z.array(z.object({ name: z.string(), value: z.string() })) }))
    .default([]),
});

export type Login = z.output<typeof loginSchema>;

/** Each cookie goes only where the browser that saved it would send it. */
export function cookieJarOf(login: Login | undefined): CookieJar {
  const jar = new CookieJar(undefined, { looseMode: true });
  for (const { name, value, domain, path, expires, secure } of login?.cookies ?? []) {
    const host = domain.replace(/^\./, "");
    const saved = new Cookie({
      key: name,
      value,
      path,
      secure,
      ...(host !== domain && { domain: host }),
      ...(expires > 0 && { expires: new Date(expires * 1000) }),
    });
    jar.setCookieSync(saved, `https://${host}${path}`, { ignoreError: true });
  }
  return jar;
}
