// Reads psql's password file. The driver would find it by the process's variables, and not by the runtime's.
import { readFile, stat } from "node:fs/promises";

export interface ServerLogin {
  host: string;
  port: number;
  database: string;
  user: string;
}

/** `host:port:database:user:password`, where a backslash makes the next character stand for itself. */
const FIELD = String.raw`((?:\\.|[^\\:])+)`;
const ENTRY = new RegExp(`^${FIELD}:${FIELD}:${FIELD}:${FIELD}:(.+)$`);
const GROUP_AND_OTHERS = 0o077;

const unescaped = (field: string) => field.replace(/\\([:\\])/g, "$1");

function passwordIn(line: string, { host, port, database, user }: ServerLogin): string | undefined {
  const fields = ENTRY.exec(line)?.slice(1).map(unescaped);
  if (!fields) return undefined;
  const matches = [host, String(port), database, user].every((wanted, at) => [wanted, "*"].includes(fields[at] ?? ""));
  return matches ? fields.at(-1) : undefined;
}

/** The password of the first entry that matches. Undefined if there is none, or no file. */
export async function passwordFromFile(path: string, login: ServerLogin): Promise<string | undefined> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) return undefined;
  if (process.platform !== "win32" && file.mode & GROUP_AND_OTHERS)
    throw new Error(`the password file ${path} is not used, since others have access to it. Run chmod 600 on it`);
  const lines = (await readFile(path, "utf8")).split(/\r?\n/);
  return lines.map((line) => passwordIn(line, login)).find((password) => password !== undefined);
}
