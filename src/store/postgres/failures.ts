import { codeOf, messageOf, ScrapaiError } from "../../core/errors.ts";
import { KEPT } from "../refusals.ts";

/** By SQLSTATE. */
const FAILURES: [code: RegExp, name: string, advice: string][] = [
  [/^28000/, "database_refused", "Check the user and sslmode in DATABASE_URL, and the server's pg_hba.conf."],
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

const isServers = (error: unknown) => error instanceof Error && "severity" in error;
const lacksTls = (error: unknown) => messageOf(error).includes("does not support SSL");
const isAboutCertificate = (error: unknown) => /certificate/i.test(messageOf(error));

/** No other `sslmode` would fare better. */
export const isUnreachable = (error: unknown) =>
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|ETIMEDOUT)$/.test(codeOf(error) ?? "") ||
  messageOf(error) === "timeout expired";

/** Of the attempts with and without TLS, one may fail only because the server wants the other kind. */
export function mostTelling(errors: unknown[]): unknown {
  return (
    errors.find((error) => !lacksTls(error) && codeOf(error) !== "28000") ?? errors.findLast(isServers) ?? errors[0]
  );
}

function failureOf(error: unknown): [name: string, advice: string] | undefined {
  if (isServers(error)) {
    const failure = FAILURES.find(([pattern]) => pattern.test(codeOf(error) ?? ""));
    return failure && [failure[1], failure[2]];
  }
  if (lacksTls(error)) return ["database_unavailable", "Turn on `ssl` on the server, or change sslmode in the URL."];
  if (isAboutCertificate(error)) {
    const advice =
      "Give sslrootcert=FILE in the URL, with the server's authority, and a host that its certificate names.";
    return ["database_unavailable", advice];
  }
  return ["database_unavailable", `Check that the server is up, and DATABASE_URL. ${KEPT}`];
}

/** For what the driver throws. An error that the server did not send is the connection's. */
export function explain(url: string, error: unknown): unknown {
  const failure = failureOf(error);
  if (!failure) return error;
  const [name, advice] = failure;
  return new ScrapaiError(name, `${locationOf(url)}: ${messageOf(error) || codeOf(error)}. ${advice}`, {
    cause: error,
  });
}
