import { codeOf, messageOf, ScrapaiError } from "../../core/errors.ts";
import { KEPT } from "../refusals.ts";

interface FailureAdvice {
  code: string;
  advice: string;
}

/** The first entry that matches the server's SQLSTATE counts. */
const SERVER_FAILURES: (FailureAdvice & { sqlState: RegExp })[] = [
  {
    sqlState: /^28000/,
    code: "database_refused",
    advice: "Check the user and sslmode in DATABASE_URL, and the server's pg_hba.conf.",
  },
  { sqlState: /^28/, code: "database_refused", advice: "Check the user and the password in DATABASE_URL." },
  { sqlState: /^3D000/, code: "database_refused", advice: "Create it with `createdb`, or correct DATABASE_URL." },
  {
    sqlState: /^(?:42501|25006|3F000)/,
    code: "database_unwritable",
    advice: "The user must be able to create tables and schemas in it.",
  },
  { sqlState: /^53100/, code: "disk_full", advice: `Free some space on the server. ${KEPT}` },
  { sqlState: /^53300/, code: "database_unavailable", advice: "Raise max_connections, or run fewer crawls at once." },
  // A lost connection, a shutdown, a transaction that stood still, or one that collided with another.
  { sqlState: /^(?:08|57P|25P03|40001|40P01)/, code: "database_unavailable", advice: KEPT },
];

/** The SQLSTATE with which pg_hba.conf refuses a kind of connection. */
const NOT_AUTHORIZED = "28000";

/** drizzle wraps the driver's errors, with the whole query and its values in the message. */
export const driverError = (error: unknown) => (error instanceof Error && "query" in error && error.cause) || error;

/** The URL without the user, the password and the parameters, any of which may be a secret. */
export function locationOf(url: string): string {
  const parts = URL.parse(url);
  return parts ? `postgresql://${parts.host}${parts.pathname}` : "PostgreSQL";
}

const isFromServer = (error: unknown) => error instanceof Error && "severity" in error;
// The driver gives some of its errors no code, so only their messages tell them apart.
const lacksTls = (error: unknown) => messageOf(error).includes("does not support SSL");
const isAboutCertificate = (error: unknown) => /certificate/i.test(messageOf(error));

/** Whether the server could not be reached at all, so that no other `sslmode` would fare better. */
export const isUnreachable = (error: unknown) =>
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|ETIMEDOUT)$/.test(codeOf(error) ?? "") ||
  messageOf(error) === "timeout expired";

/** The error worth reporting. Of the attempts with and without TLS, one may fail only because the server wants the other kind. */
export function mostTelling(errors: unknown[]): unknown {
  return (
    errors.find((error) => !lacksTls(error) && codeOf(error) !== NOT_AUTHORIZED) ??
    errors.findLast(isFromServer) ??
    errors[0]
  );
}

function adviceOnConnection(error: unknown): string {
  if (lacksTls(error)) return "Turn on `ssl` on the server, or change sslmode in the URL.";
  if (isAboutCertificate(error))
    return "Give sslrootcert=FILE in the URL, with the server's authority, and a host that its certificate names.";
  return `Check that the server is up, and DATABASE_URL. ${KEPT}`;
}

function adviceOn(error: unknown): FailureAdvice | undefined {
  if (isFromServer(error)) return SERVER_FAILURES.find(({ sqlState }) => sqlState.test(codeOf(error) ?? ""));
  return { code: "database_unavailable", advice: adviceOnConnection(error) };
}

/** Puts what the driver throws into words. An error that the server did not send is the connection's. */
export function explain(url: string, error: unknown): unknown {
  const failure = adviceOn(error);
  if (!failure) return error;
  const { code, advice } = failure;
  return new ScrapaiError(code, `${locationOf(url)}: ${messageOf(error) || codeOf(error)}. ${advice}`, {
    cause: error,
  });
}
