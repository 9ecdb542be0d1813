// The plugins' `onRequest`. It can change what a request says, and never where it goes.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { callHook, isPlainObject, kindOf, UnusableResult } from "../core/plugin-calls.ts";
import type { PluginRequest } from "../core/plugins.ts";
import { hostOf } from "../core/urls.ts";
import type { Spider } from "./spider.ts";

type Headers = PluginRequest["headers"];

/** Gives the headers to send instead of the request's. @throws PageError, or the signal's reason */
export type HeaderHook = (request: PluginRequest, signal?: AbortSignal) => Promise<Headers>;

/**
 * `host` would reach another site at the checked address, and `user-agent` is the name that robots.txt was read for.
 * The others belong to the connection, the proxy or the body.
 */
const FIXED_HEADER =
  /^(?:host|user-agent|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|accept-encoding|content-(?:length|type)|proxy-.*)$/;

function checkHeader(name: string, value: unknown): asserts value is string {
  if (name === "user-agent") throw new UnusableResult('may not change the header "user-agent". Set USER_AGENT');
  if (FIXED_HEADER.test(name)) throw new UnusableResult(`may not change the header "${name}"`);
  if (typeof value !== "string") throw new UnusableResult(`gave ${kindOf(value)} as the header "${name}", not text`);
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    // The value stays out of the message, since it may be a secret.
    throw new UnusableResult(`gave a header ${JSON.stringify(name)} with a character that HTTP does not allow`);
  }
}

function headersIn(answer: unknown, request: PluginRequest): Headers {
  if (!isPlainObject(answer)) throw new UnusableResult(`gave ${kindOf(answer)}, not { headers }`);
  const { headers, ...others } = answer;
  const changed = Object.keys(others).find((key) => others[key] !== request[key as keyof PluginRequest]);
  if (changed) throw new UnusableResult(`may change only "headers", not "${changed}"`);
  const given = headers instanceof globalThis.Headers ? Object.fromEntries(headers) : headers;
  if (!isPlainObject(given)) throw new UnusableResult(`gave ${kindOf(given)} as "headers", not an object`);
  const sent = new Map(Object.entries(request.headers).filter(([name]) => FIXED_HEADER.test(name)));
  for (const [written, value] of Object.entries(given)) {
    const name = written.toLowerCase();
    const isUnchanged = typeof value === "string" && value === request.headers[name];
    if (!isUnchanged) checkHeader(name, value);
    sent.set(name, value);
  }
  return Object.fromEntries(sent);
}

/**
 * `undefined` if no plugin has `onRequest`. Call it for each request as it leaves, each hop of a redirect too. A hook's
 * headers often hold credentials, so it is asked only about the spider's own hosts.
 */
export function headerHookOf({ plugins, scope, name: spider }: Spider): HeaderHook | undefined {
  const hooked = plugins.filter(({ onRequest }) => onRequest);
  if (hooked.length === 0) return undefined;
  return async ({ url, method, headers: original }, signal) => {
    if (!scope.allows(hostOf(new URL(url)))) return original;
    let headers = original;
    for (const plugin of hooked) {
      const request = { url, method, headers };
      headers = await callHook({ plugin, label: "onRequest" }, signal, async (hookSignal) => {
        const copy = structuredClone(request);
        const answer = await plugin.onRequest?.(copy, { spider, signal: hookSignal });
        return headersIn(answer === undefined ? copy : answer, request);
      });
    }
    return headers;
  };
}
