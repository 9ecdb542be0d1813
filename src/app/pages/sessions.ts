// Logins that the user makes by hand, for spiders to use.
import { rmSync, statSync } from "node:fs";
import { z } from "zod";
import { ScrapaiError } from "../../core/errors.ts";
import type { Login } from "../../net/login.ts";
import { httpUrl } from "../../spider/values.ts";
import { existingLoginPath, loginNames, readLogin } from "../runtime/login-files.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { useCase } from "../runtime/use-case.ts";
import { proxyTypeInput } from "./inputs.ts";

export const sessionName = z.string().describe("The login's name.");

/** What may be shown of a login: never a cookie's name or value. */
export const sessionOutput = z.object({
  name: z.string(),
  path: z.string(),
  saved_at: z.string(),
  hosts: z.array(z.string()),
  cookies: z.int().describe("How many have not expired."),
});

export type SessionRow = z.output<typeof sessionOutput>;

const liveCookies = ({ cookies }: Login) =>
  cookies.filter(({ expires }) => expires <= 0 || expires * 1000 > Date.now());

export function describeSession(name: string, runtime: Runtime): SessionRow {
  const path = existingLoginPath(name, runtime);
  const login = readLogin(name, runtime);
  const hosts = [
    ...login.cookies.map(({ domain }) => domain.replace(/^\./, "")),
    ...login.origins.map(({ origin }) => URL.parse(origin)?.hostname ?? origin),
  ];
  return {
    name,
    path,
    saved_at: statSync(path).mtime.toISOString(),
    hosts: [...new Set(hosts)].sort(),
    cookies: liveCookies(login).length,
  };
}

export const listSessions = useCase({ input: z.object({}), output: z.array(sessionOutput) }, async (runtime) =>
  loginNames(runtime).map((name) => describeSession(name, runtime)),
);

export const removeSession = useCase(
  { input: z.object({ name: sessionName }), output: z.object({ name: z.string(), removed: z.boolean() }) },
  async (runtime, { name }) => {
    rmSync(existingLoginPath(name, runtime));
    return { name, removed: true };
  },
);

const checkInput = z.object({
  name: sessionName,
  url: httpUrl.optional().describe("A page that needs the login. Without one, only the cookies' dates are checked."),
  loggedOutText: z.string().optional().describe("Text that the page shows when logged out."),
  proxyType: proxyTypeInput,
});

/** @throws ScrapaiError `session_expired` if the login no longer works */
export const checkSession = useCase({ input: checkInput, output: sessionOutput }, async (runtime, input, context) => {
  const { name, url } = input;
  const row = describeSession(name, runtime);
  const expired = (why: string) =>
    new ScrapaiError(
      "session_expired",
      `the login "${name}" no longer works: ${why}. Renew it with "scrapai session login ${name} URL".`,
    );
  if (row.cookies === 0 && readLogin(name, runtime).origins.length === 0) throw expired("its cookies have expired");
  if (url === undefined) return row;
  const { whyLoggedOut } = await import("./try-login.ts");
  const why = await whyLoggedOut(runtime, { ...input, url }, context);
  if (why) throw expired(why);
  return row;
});
