import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { AwsV4Signer } from "aws4fetch";
import { ScrapaiError } from "../core/errors.ts";
import { callService } from "./connections.ts";
import { networkFailure } from "./failures.ts";
import { isSuccess, statusText } from "./reply.ts";

export interface Bucket {
  endpoint: string;
  name: string;
  accessKey: string;
  secretKey: string;
  /** For temporary keys. */
  sessionToken?: string | undefined;
  /** Unset: read from the endpoint's name, or else us-east-1. */
  region: string | undefined;
}

/** S3's limit for one PUT. */
const MAX_OBJECT_BYTES = 5 * 1024 ** 3;
const MAX_ERROR_BYTES = 4096;
const MAX_SILENCE_MS = 300_000;

const WRONG_REGION = /^(?:(?:Permanent|Temporary)Redirect|IllegalLocationConstraintException|InvalidRegion\w*)$/;
const CHECK_TOKEN = "Check S3_SESSION_TOKEN, which must be current and belong to S3_ACCESS_KEY";
const FIXES = new Map([
  ["ExpiredToken", CHECK_TOKEN],
  ["InvalidToken", CHECK_TOKEN],
  ["InvalidAccessKeyId", "Check S3_ACCESS_KEY. A temporary key also needs S3_SESSION_TOKEN"],
  ["NoSuchBucket", "Check S3_BUCKET"],
  ["RequestTimeTooSkewed", "Check this machine's clock"],
]);

type ServiceAnswer = Awaited<ReturnType<typeof callService>>;

/** The region that the server says the bucket is in. */
function regionIn({ headers, text }: ServiceAnswer): string | undefined {
  const named = /(?:<Region>|expecting (?:'|&#39;|&apos;))([^<'&]+)/.exec(text)?.[1];
  return [headers["x-amz-bucket-region"], named].flat().find((region) => /^[\w-]{1,40}$/.test(region ?? ""));
}

function fixFor(answer: ServiceAnswer, code: string, signedRegion: string): string {
  const region = regionIn(answer);
  if (region && region !== signedRegion) {
    return `The region is wrong: the bucket is in ${region}, not ${signedRegion}. Set S3_REGION to ${region}, and S3_ENDPOINT to that region's address`;
  }
  const faultsRegion = code === "AuthorizationHeaderMalformed" && /region/i.test(answer.text);
  if (!faultsRegion && !WRONG_REGION.test(code))
    return FIXES.get(code) ?? "Check S3_BUCKET, S3_ACCESS_KEY and S3_SECRET_KEY";
  return region
    ? `The endpoint is in the wrong region. Set S3_ENDPOINT to the address of ${region}`
    : `The region ${signedRegion} is wrong. Set S3_REGION and S3_ENDPOINT to the bucket's`;
}

/** Streams a file into the bucket, which is named in the path, as every S3-compatible server accepts. */
export async function uploadFile(
  file: string,
  key: string,
  { endpoint, name, accessKey, secretKey, sessionToken, region }: Bucket,
): Promise<void> {
  const failure = (problem: string) =>
    new ScrapaiError("upload_failed", `s3://${name}/${key} was not uploaded: ${problem}.`);
  const { size } = await stat(file);
  if (size > MAX_OBJECT_BYTES) throw failure("it is over S3's limit of 5 GiB for one request");
  const url = `${endpoint.replace(/\/+$/, "")}/${[name, ...key.split("/")].map(encodeURIComponent).join("/")}`;
  const signer = new AwsV4Signer({
    method: "PUT",
    url,
    accessKeyId: accessKey,
    secretAccessKey: secretKey,
    service: "s3",
    ...(sessionToken && { sessionToken }),
    ...(region && { region }),
  });
  const headers = { ...Object.fromEntries((await signer.sign()).headers), "content-length": String(size) };
  const upload = { method: "PUT", headers, body: createReadStream(file), silenceMs: MAX_SILENCE_MS } as const;
  const answer = await callService(url, upload, MAX_ERROR_BYTES).catch((error) => {
    throw failure(`${networkFailure(error).message}. Check S3_ENDPOINT`);
  });
  if (isSuccess(answer.status)) return;
  // The rest of an error repeats the access key and the signature.
  const code = /<Code>(\w+)<\/Code>/.exec(answer.text)?.[1] ?? "";
  throw failure(`${statusText(answer.status)}${code && ` (${code})`}. ${fixFor(answer, code, signer.region)}`);
}
