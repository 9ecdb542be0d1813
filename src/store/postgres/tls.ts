// Gives `sslmode` and the certificate files the meaning that they have for psql. The driver's `uselibpqcompat` does the
// checks, but it never falls back to a second attempt, and looks for files only in the URL.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ConfigError } from "../../core/errors.ts";
import type { ServerAddress } from "../store.ts";

/** For each of psql's modes, the driver's modes to try in turn. */
const ATTEMPTS = new Map([
  ["disable", ["disable"]],
  ["allow", ["disable", "require"]],
  ["prefer", ["require", "disable"]],
  ["require", ["require"]],
  ["verify-ca", ["verify-ca"]],
  ["verify-full", ["verify-full"]],
]);

/** The modes that the driver's own parameter `ssl` stands for. */
const DRIVER_SWITCH = new Map([
  ["true", "verify-full"],
  ["1", "verify-full"],
  ["0", "disable"],
  ["no-verify", "no-verify"],
]);

/** The value of `sslrootcert` that stands for the authorities which Node trusts. */
const SYSTEM_ROOTS = "system";

/** The address, with the parameters of its URL. */
interface TlsSource extends ServerAddress {
  query: URLSearchParams;
}

/** The path of one of the files that psql keeps for its user. */
export function userFile({ env, root }: ServerAddress, names: { unix: string; windows: string }): string {
  if (process.platform === "win32") return resolve(root, env.APPDATA ?? "", "postgresql", names.windows);
  return resolve(root, env.HOME || homedir(), names.unix);
}

function settingOf({ query, env }: TlsSource, name: string): string | undefined {
  return query.getAll(name).at(-1) || env[`PG${name.toUpperCase()}`] || undefined;
}

/** Gives "" for no file. As in psql, a file that does not exist counts as none. */
function fileOf(source: TlsSource, name: string, defaultName: string): string {
  const named = settingOf(source, name);
  const path = named
    ? resolve(source.root, named)
    : userFile(source, { unix: join(".postgresql", defaultName), windows: defaultName });
  return existsSync(path) ? path : "";
}

function modeOf(source: TlsSource): string {
  const { query } = source;
  const switched = query.has("sslmode") ? undefined : DRIVER_SWITCH.get(query.get("ssl") ?? "");
  const asked = switched ?? settingOf(source, "sslmode");
  if (asked) return asked;
  if (settingOf(source, "sslrootcert") === SYSTEM_ROOTS) return "verify-full";
  return settingOf(source, "sslnegotiation") === "direct" ? "require" : "prefer";
}

function isUnixSocket({ url, query, env }: TlsSource): boolean {
  const host = query.get("host") || URL.parse(url)?.hostname || env.PGHOST || "";
  return /^(?:\/|%2f)/i.test(host);
}

/**
 * The driver takes a parameter's last value, so these win over the user's. It escapes a URL that holds a space once
 * more, so as little as possible is escaped here.
 */
function withParameters(url: string, parameters: Record<string, string>): string {
  const added = Object.entries(parameters).map(
    ([name, value]) => `${name}=${value.replace(/[%&#+]/g, encodeURIComponent)}`,
  );
  return `${url}${url.includes("?") ? "&" : "?"}uselibpqcompat=true&${added.join("&")}`;
}

/** The URLs to give the driver, until one of them connects. @throws ConfigError */
export function connectionAttempts(address: ServerAddress): string[] {
  const { url } = address;
  const source = { ...address, query: new URLSearchParams(/\?(.*)/s.exec(url)?.[1]) };
  const plain = withParameters(url, { sslmode: "disable", sslrootcert: "", sslcert: "", sslkey: "" });
  if (isUnixSocket(source)) return [plain];

  const mode = modeOf(source);
  const client = {
    sslcert: fileOf(source, "sslcert", "postgresql.crt"),
    sslkey: fileOf(source, "sslkey", "postgresql.key"),
  };
  const encrypted = (sslmode: string, sslrootcert = "") => withParameters(url, { sslmode, sslrootcert, ...client });
  // psql has no such mode, but the driver has.
  if (mode === "no-verify") return [encrypted("require")];
  const attempts = ATTEMPTS.get(mode);
  if (!attempts) {
    const fix = `Use one of ${[...ATTEMPTS.keys()].join(", ")}.`;
    throw new ConfigError({ key: "sslmode", problem: `"${mode}" is no mode of PostgreSQL's`, fix });
  }

  const named = settingOf(source, "sslrootcert");
  if (named === SYSTEM_ROOTS) {
    if (mode === "verify-full") return [encrypted(mode)];
    const problem = `"${mode}" does not check the host's name, which sslrootcert=system needs`;
    throw new ConfigError({ key: "sslmode", problem, fix: "Use verify-full." });
  }
  const roots = fileOf(source, "sslrootcert", "root.crt");
  if (!roots && mode.startsWith("verify-")) {
    // Anyone can get a certificate from a public authority, so with those the name is always checked.
    if (!named) return [encrypted("verify-full")];
    const fix = "Give the path of the certificate that signed the server's.";
    throw new ConfigError({ key: "sslrootcert", problem: `${named} does not exist`, fix });
  }
  return attempts.map((attempt) => (attempt === "disable" ? plain : encrypted(attempt, roots)));
}
