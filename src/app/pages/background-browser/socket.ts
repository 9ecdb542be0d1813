// Where the background browser listens, and how it and its owner know each other.
import { randomUUID, timingSafeEqual } from "node:crypto";
import { posix } from "node:path";

/**
 * Every user of a machine can list Windows' pipes, and on any system can take the address of a browser that has died.
 * So the two ends share secrets, which are kept in a file that only the owner can read.
 */
export interface Secrets {
  /** Sent with each request. */
  token: string;
  /** Comes back with the status, before a login is sent. */
  proof: string;
}

export const newSecrets = (): Secrets => ({ token: randomUUID(), proof: randomUUID() });

export function isSecret(given: string | undefined, secret: string): boolean {
  const bytes = Buffer.from(given ?? "");
  return bytes.length === secret.length && timingSafeEqual(bytes, Buffer.from(secret));
}

/** Node listens only on named pipes on Windows. Elsewhere the socket is a file, in a `folder` for its owner alone. */
export function socketAddress(
  platform: NodeJS.Platform,
  tempFolder: string,
  id: string,
): { socket: string; folder?: string } {
  const name = `scrapai-browser-${id}`;
  if (platform === "win32") return { socket: `\\\\.\\pipe\\${name}` };
  const folder = posix.join(tempFolder, name);
  return { socket: posix.join(folder, "socket"), folder };
}
