// The receivers of webhooks, ours and Firecrawl's: what a caller may give as one, and the only way to post to it.
import { z } from "zod";
import type { CallerRights } from "../../core/caller.ts";
import { MAX_URL_CHARS } from "../../core/limits.ts";
import { webUrl } from "../../core/urls.ts";
import { checkBeforehand, destinationOf } from "../../net/addresses.ts";
import { callersPolicy } from "../../net/caller-addresses.ts";
import { callersConnections } from "../../net/callers-connections.ts";
import type { Connections } from "../../net/connections.ts";
import { type PostResult, post, type WebhookMessage } from "../../net/webhooks/post.ts";
import { report } from "../../spider/values.ts";
import type { Resource, Runtime } from "./runtime.ts";

const MAX_HEADERS = 20;
const MAX_HEADER_CHARS = 4096;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;
/** Those that steer the connection, describe the body or sign it. */
const RESERVED_HEADER =
  /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|host|content-(?:length|type|encoding)|webhook-.*|x-firecrawl-signature)$/;

export const receiverUrlInput = z.string().transform((text, context) => {
  if (text.length > MAX_URL_CHARS) return report(context, `is over ${MAX_URL_CHARS} characters long`, "Shorten it.");
  const url = URL.parse(text);
  if (!url || !webUrl(text)) return report(context, "is not an http(s) URL", 'Start it with "https://".');
  if (url.username || url.password)
    return report(context, "holds a user name or a password", "Put them in an Authorization header, in headers.");
  return url.href;
});

/** The problem and its fix. They never repeat a value, which may be a secret. */
function faultOfHeader(name: string, value: string): [string, string] | undefined {
  if (!HEADER_NAME.test(name)) return ["is not a header's name", "Use letters, digits and hyphens."];
  if (RESERVED_HEADER.test(name.toLowerCase())) return ["is a header that only scrapai may set", "Leave it out."];
  if (!HEADER_VALUE.test(value)) return ["holds a line break or another special character", "Use plain ASCII."];
  if (value.length > MAX_HEADER_CHARS) return [`is over ${MAX_HEADER_CHARS} characters long`, "Shorten it."];
  return undefined;
}

/** It gives the names in lower case. */
export const receiverHeadersInput = z.record(z.string(), z.string()).transform((headers, context) => {
  const entries = Object.entries(headers);
  if (entries.length > MAX_HEADERS) return report(context, `has over ${MAX_HEADERS} headers`, "Leave some out.");
  for (const [name, value] of entries) {
    const fault = faultOfHeader(name, value);
    if (fault) report(context, ...fault, [name]);
  }
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value]));
});

/** A receiver is always a caller's. The rights are those of the process that sends, so a closed host is closed at once. */
const rightsIn = ({ caller }: Runtime): CallerRights => caller ?? { privateHosts: [], ownPorts: [] };

const TO_RECEIVERS: Resource<Connections> = {
  open: (runtime) => callersConnections(rightsIn(runtime)),
  close: (connections) => connections.close(),
};

/** Refuses early what each try would refuse. @throws PageError `private_address` */
export function checkReceiver(runtime: Runtime, url: string): Promise<void> {
  return checkBeforehand(destinationOf(new URL(url)), callersPolicy(rightsIn(runtime)));
}

/** Signs and posts once. The address is checked at connection, and no redirect is followed. @throws the signal's reason */
export function postWebhook(runtime: Runtime, message: WebhookMessage, signal: AbortSignal): Promise<PostResult> {
  return post(runtime.use(TO_RECEIVERS), message, signal);
}
