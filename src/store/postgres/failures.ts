import { codeOf, messageOf, ScrapaiError } from "../../core/errors.ts";
import { KEPT } from "../refusals.ts";

/** By SQLSTATE. */
const FAILURES: [code: RegExp, name: string, advice: string][] = [
  [/^28/, "database_refused", "Check the user and the password in DATABASE_URL."],
  [/^3D000/, "database_refused", "Create it with `createdb`, or correct DATABASE_URL."],
  [/^(?:42501|25006|3F000)/, "database_unwritable", "The user must be able to create tables and schemas in it."],
  [/^53100/, "disk_full", `Free some space on the server. ${KEPT}`],
  [/^53300/, "database_unavailable", "Raise max_connections, or run fewer crawls at once."],
  [/^(?:08|57P|25P03|40001|40P01)/, "database_unavailable", KEPT],
];

/** drizzle wraps the driver's errors, with the whole query and its values in the message. */
export const driverError = (error: unknown) => (error instanceof Error && "query" in error && error.cause) || error;

/** Without the user, the password and the parameters, any of which may be a secret. */
export function locationOf(url: string): string {
  const parts = URL.parse(url);
  return parts ? `postgresql://${parts.host}${parts.pathname}` : "PostgreSQL";
}

/** For what the driver throws. An error that the server did not send is the connection's. */
export function explain(url: string, error: unknown): unknown {
  const isServers = error instanceof Error && "severity" in error;
  const [, name, advice] = isServers
    ? (FAILURES.find(([pattern]) => pattern.test(codeOf(error) ?? "")) ?? [])
    : [undefined, "database_unavailable", `Check that the server is up, and DATABASE_URL. ${KEPT}`];
  if (!name) return error;
  return new ScrapaiError(name, `${locationOf(url)}: ${messageOf(error) || codeOf(error)}. ${advice}`, {
    cause: error,
  });
}
