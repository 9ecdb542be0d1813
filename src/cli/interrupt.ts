import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Under `npm start` one Ctrl-C arrives twice: from the terminal, and from npm. */
const ECHO_MS = 500;
const SIGNAL_STATUS = 128;
const LINGER_MS = 300;

/** For when a command is over. After a signal, a thread that is still reading a page must not keep the process alive. */
export function exitIfInterrupted(): void {
  if (Number(process.exitCode ?? 0) < SIGNAL_STATUS) return;
  process.stdout.write("", () => setTimeout(() => process.exit(), LINGER_MS).unref());
}

/** Turns the first signal into an abort and the shell's usual exit status. A second one ends the process at once. */
export function catchInterrupts(onFirst: () => void): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  let firstAt = 0;
  const handle = (name: (typeof SIGNALS)[number]) => {
    process.exitCode = SIGNAL_STATUS + constants.signals[name];
    if (controller.signal.aborted) {
      if (performance.now() - firstAt > ECHO_MS) process.exit();
      return;
    }
    firstAt = performance.now();
    onFirst();
    controller.abort();
  };
  for (const name of SIGNALS) process.on(name, handle);
  return {
    signal: controller.signal,
    release() {
      for (const name of SIGNALS) process.off(name, handle);
    },
  };
}
