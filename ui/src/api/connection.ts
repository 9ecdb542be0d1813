// Whether the server can be reached. While it cannot, reads wait, and they are repeated when it is back.
import { onlineManager } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";

export type Connection = "connected" | "gone" | "signed_out";

const CHECK_EVERY_MS = { connected: 5000, gone: 1000, signed_out: 5000 };
const CHECK_TIMEOUT_MS = 10_000;

let connection: Connection = "connected";
const listeners = new Set<() => void>();

export function reportConnection(latest: Connection): void {
  if (latest === connection) return;
  connection = latest;
  onlineManager.setOnline(latest === "connected");
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useConnection = () => useSyncExternalStore(subscribe, () => connection);

async function checkServer(): Promise<void> {
  const reply = await fetch("/healthz", { signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) }).catch(() => undefined);
  if (!reply?.ok) reportConnection("gone");
  else if (connection === "gone") reportConnection("connected");
}

/** Notices a server's going even while the page asks it nothing else. */
export function watchServer(): void {
  // The browser's own idea of being offline says nothing of a server on this machine.
  onlineManager.setEventListener(() => undefined);
  let timer: ReturnType<typeof setTimeout>;
  function checkLater(): void {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      if (!document.hidden) await checkServer();
      checkLater();
    }, CHECK_EVERY_MS[connection]);
  }
  subscribe(checkLater);
  checkLater();
}

/** The server answers the right token with a cookie. */
export async function signIn(token: string): Promise<void> {
  const reply = await fetch(`/?${new URLSearchParams({ token })}`).catch(() => undefined);
  if (!reply) throw new Error("The server does not answer.");
  if (!reply.ok) throw new Error("That is not this server's token.");
  reportConnection("connected");
}
