import { spawn } from "node:child_process";

export interface Daemon {
  /** What matched `readyWhen` in its log. */
  announcement: string;
  stop(): Promise<void>;
}

export function startDaemon(command: string, args: string[], readyWhen: RegExp, env = {}): Promise<Daemon> {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "pipe"] });
  const kill = () => child.kill();
  process.once("exit", kill);
  const closed = new Promise((resolve) => child.once("close", resolve)).then(() => process.off("exit", kill));

  async function stop() {
    kill();
    await closed;
  }

  return new Promise((resolve, reject) => {
    let log = "";
    child.once("error", reject);
    closed.then(() => reject(new Error(`${command} ended before it was ready:\n${log}`)));
    child.stderr.on("data", function watch(chunk) {
      log += chunk;
      const announcement = readyWhen.exec(log)?.[0];
      if (!announcement) return;
      child.stderr.off("data", watch).resume();
      resolve({ announcement, stop });
    });
  });
}
