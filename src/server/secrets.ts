// Keeps secrets out of the log.
import type { Log } from "../app/index.ts";

const HIDDEN = "[hidden]";
const PASSWORD_IN_URL = /(?<=:\/\/)[^\s/@]{1,1000}@/g;
const SECRET_PARAMETER = /(?<=[?&][\w-]{0,40}(?:token|key|secret|password|signature)=)[^\s&#"]+/gi;

export function withoutSecrets(log: Log, secrets: readonly string[]): Log {
  function hide(text: string): string {
    const withoutKnown = secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
    return withoutKnown.replace(PASSWORD_IN_URL, `${HIDDEN}@`).replace(SECRET_PARAMETER, HIDDEN);
  }
  return (level, message, about = {}) => {
    const values = Object.entries(about).map(([key, value]) => [key, typeof value === "string" ? hide(value) : value]);
    log(level, hide(message), Object.fromEntries(values));
  };
}
