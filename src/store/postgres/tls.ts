// Gives `sslmode` and the certificate files the meaning that they have for psql. The driver's `uselibpqcompat` does the
// checks, but it never falls back to a second attempt, and looks for files only in the URL.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ConfigError } from "../../core/errors.ts";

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

function settingOf(query: URLSearchParams, name: string): string | undefined {
  return query.getAll(name).at(-1) || process.env[`PG${name.toUpperCase()}`] || undefined;
}

/** As in psql, a file that does not exist counts as none. */
function fileOf(query: URLSearchParams, name: string, defaultName: string): string {
  const folder =
    process.platform === "win32" ? join(process.env.APPDATA ?? "", "postgresql") : join(homedir(), ".postgresql");
  const path = settingOf(query, name) ?? join(folder, defaultName);
  return existsSync(path) ? path : "";
}

function modeOf(query: URLSearchParams): string {
  const switched = query.has("sslmode") ? undefined : DRIVER_SWITCH.get(query.get("ssl") ?? "");
  const asked = switched ?? settingOf(query, "sslmode");
  if (asked) return asked;
  if (settingOf(query, "sslrootcert") === SYSTEM_ROOTS) return "verify-full";
  return settingOf(query, "sslnegotiation") === "direct" ? "require" : "prefer";
}

function isUnixSocket(url: string, query: URLSearchParams): boolean {
  const host = query.get("host") || URL.parse(url)?.hostname || process.env.PGHOST || "";
  return /^(?:\/|%2f)/i.test(host);
}

/** The driver takes a parameter's last value. It escapes a URL with a space once more, so as little as can be is escaped. */
function withParameters(url: string, parameters: Record<string, string>): string {
  const added = Object.entries(parameters).map(
    ([name, value]) => `${name}=${value.replace(/[%&#+]/g, encodeURIComponent)}`,
  );
  return `${url}${url.includes("?") ? "&" : "?"}uselibpqcompat=true&${added.join("&")}`;
}

/** The URLs to give the driver, until one of them connects. @throws ConfigError */
export function connectionAttempts(url: string): string[] {
  const query = new URLSearchParams(/\?(.*)/s.exec(url)?.[1]);
  const plain = withParameters(url, { sslmode: "disable", sslrootcert: "", sslcert: "", sslkey: "" });
  if (isUnixSocket(url, query)) return [plain];

  const mode = modeOf(query);
  const client = {
    sslcert: fileOf(query, "sslcert", "postgresql.crt"),
    sslkey: fileOf(query, "sslkey", "postgresql.key"),
  };
  const encrypted = (sslmode: string, sslrootcert = "") => withParameters(url, { sslmode, sslrootcert, ...client });
  // psql has no such mode, but the driver has.
  if (mode === "no-verify") return [encrypted("require")];
  const attempts = ATTEMPTS.get(mode);
  if (!attempts) {
    const fix = `Use one of ${[...ATTEMPTS.keys()].join(", ")}.`;
    throw new ConfigError({ key: "sslmode", problem: `"${mode}" is no mode of PostgreSQL's`, fix });
  }

  const named = settingOf(query, "sslrootcert");
  if (named === SYSTEM_ROOTS) {
    if (mode === "verify-full") return [encrypted(mode)];
    const problem = `"${mode}" does not check the host's name, which sslrootcert=system needs`;
    throw new ConfigError({ key: "sslmode", problem, fix: "Use verify-full." });
  }
  const roots = fileOf(query, "sslrootcert", "root.crt");
  if (!roots && mode.startsWith("verify-")) {
    // Anyone can get a certificate from a public authority, so with those the name is always checked.
    if (!named) return [encrypted("verify-full")];
    const fix = "Give the path of the certificate that signed the server's.";
    throw new ConfigError({ key: "sslrootcert", problem: `${named} does not exist`, fix });
  }
  return attempts.map((attempt) => (attempt === "disable" ? plain : encrypted(attempt, roots)));
}
