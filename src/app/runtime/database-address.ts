import { resolve } from "node:path";
import { ConfigError } from "../../core/errors.ts";
import type { DatabaseAddress } from "../../store/store.ts";
import type { Environment } from "./variables.ts";

/** A relative SQLite path counts from `root`. `key` names the URL in errors. */
export function parseDatabaseUrl(
  url: string,
  { root, env }: { root: string; env: Environment },
  key: string,
): DatabaseAddress {
  const path = /^sqlite:\/\/\/(.+)$/i.exec(url.trim())?.[1];
  if (path !== undefined) return { path: resolve(root, path) };
  // SQLAlchemy's URLs may name a driver after a plus.
  const server = /^postgres(?:ql)?(?:\+\w+)?:\/\/(.*)$/i.exec(url.trim())?.[1];
  if (server !== undefined && URL.canParse(`postgresql://${server.replace("@/", "@localhost/")}`))
    return { url: `postgresql://${server}`, env, root };
  // The value may hold a password, so it is not repeated.
  throw new ConfigError({
    key,
    problem: "not the URL of a SQLite or PostgreSQL database",
    fix: "Write sqlite:///relative/path.db, sqlite:////absolute/path.db or postgresql://USER:PASSWORD@HOST/NAME, with signs in the password percent-encoded.",
  });
}
