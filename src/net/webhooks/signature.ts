// Signs a message as Standard Webhooks (standardwebhooks.com) asks.
import { createHmac, randomBytes } from "node:crypto";

const SECRET_PREFIX = "whsec_";
const SECRET_BYTES = 32;

export const newWebhookSecret = () => SECRET_PREFIX + randomBytes(SECRET_BYTES).toString("base64");

export const newMessageId = () => `msg_${randomBytes(16).toString("hex")}`;

export interface SignedParts {
  /** The same on each try, so that the receiver can tell a message that it has had. */
  id: string;
  body: string;
  /** Each is `whsec_` and base64, and gives a signature. There are two for a while after a rotation. */
  secrets: readonly string[];
}

/** Receivers refuse a signature that is five minutes old, so each try is signed afresh. */
export function signatureHeaders({ id, body, secrets }: SignedParts): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = secrets.map((secret) => {
    const key = Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");
    return `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
  });
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": signatures.join(" ") };
}
