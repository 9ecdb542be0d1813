// WARC's digests, such as "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ".
import { createHash } from "node:crypto";
import { toBase32 } from "@exodus/bytes/base32.js";

const ALGORITHMS = ["md5", "sha1", "sha256", "sha512"];

export const digestOf = (bytes: Uint8Array) => `sha1:${toBase32(createHash("sha1").update(bytes).digest())}`;

/** Nothing if there is no digest, or its algorithm is not known. The standard leaves the spelling to each writer. */
export function matchesDigest(bytes: Uint8Array, digest = ""): boolean | undefined {
  const [name = "", written = ""] = digest.toLowerCase().split(":");
  const algorithm = name.replace("-", "");
  if (!ALGORITHMS.includes(algorithm)) return undefined;
  const hash = createHash(algorithm).update(bytes).digest();
  const spellings = [toBase32(hash), hash.toString("hex"), hash.toString("base64"), hash.toString("base64url")];
  const unpadded = (text: string) => text.replaceAll("=", "");
  return spellings.some((spelling) => unpadded(spelling.toLowerCase()) === unpadded(written));
}
