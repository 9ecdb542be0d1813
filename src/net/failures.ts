import { codeOf, messageOf, PageError } from "../core/errors.ts";
import type { ReasonData } from "../core/outcomes.ts";

const NETWORK_FAULTS: Record<string, string> = {
  ENOTFOUND: "the host name does not resolve",
  EAI_AGAIN: "the host name could not be resolved",
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was reset or closed early",
  ETIMEDOUT: "the connection timed out",
  EPIPE: "the connection was reset or closed early",
};

/** The proxy would not pass the request on. */
export class ProxyRefusal extends Error {
  readonly status: number | undefined;

  constructor(status: number | undefined) {
    super(`the proxy answered HTTP ${status}`);
    this.status = status;
  }
}

function dataOf(error: unknown, proxy: string | undefined): ReasonData | undefined {
  if (error instanceof ProxyRefusal) return { status: error.status };
  // With a proxy, the name that is looked up here is the proxy's.
  return codeOf(error) === "ENOTFOUND" && !proxy ? { isUnknownHost: true } : undefined;
}

/** Puts a socket's, TLS's or zlib's error into words, and says whether a retry can help. */
export function networkFailure(error: unknown, proxy?: string): PageError {
  if (error instanceof PageError) return error;
  const code = codeOf(error) ?? "";
  const detail = messageOf(error).trim().split("\n")[0] || code;
  if (/CERT|SSL|TLS|UNABLE_TO_VERIFY/.test(code)) return new PageError("tls", `TLS failed: ${detail}`);
  if (/^Z_|^ERR_+(?:ERROR|BROTLI)/.test(code))
    return new PageError("bad_encoding", `the reply could not be decompressed: ${detail}`);
  const fault = code.startsWith("HPE_") ? "the reply is not valid HTTP" : NETWORK_FAULTS[code];
  const what = fault ? `${fault} (${code})` : detail;
  const where = proxy ? `, through the proxy ${proxy}` : "";
  return new PageError("network", what + where, { transient: true, data: dataOf(error, proxy) });
}
