import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { AwsV4Signer } from "aws4fetch";
import { request } from "undici";
import { ScrapaiError } from "../core/errors.ts";
import { readBody } from "./body.ts";
import { networkFailure } from "./failures.ts";
import { isSuccess } from "./reply.ts";
import { statusText } from "./robots.ts";

export interface Bucket {
  endpoint: string;
  name: string;
  accessKey: string;
  secretKey: string;
  /** Unset: read from the endpoint's name, or else us-east-1. */
  region: string | undefined;
}

/** S3's limit for one PUT. */
const MAX_OBJECT_BYTES = 5 * 1024 ** 3;
const MAX_ERROR_BYTES = 4096;

/** Streams a file into the bucket, which is named in the path, as every S3-compatible server accepts. */
export async function uploadFile(
  file: string,
  key: string,
  { endpoint, name, accessKey, secretKey, region }: Bucket,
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
    ...(region && { region }),
  });
  const headers = { ...Object.fromEntries((await signer.sign()).headers), "content-length": String(size) };
  const { statusCode, body } = await request(url, { method: "PUT", headers, body: createReadStream(file) }).catch(
    (error) => {
      throw failure(`${networkFailure(error).message}. Check S3_ENDPOINT`);
    },
  );
  // The rest of an error repeats the access key and the signature.
  const code = /<Code>(\w+)<\/Code>/.exec(String((await readBody(body, undefined, MAX_ERROR_BYTES)).bytes))?.[1];
  if (!isSuccess(statusCode))
    throw failure(
      `${statusText(statusCode)}${code ? ` (${code})` : ""}. Check S3_BUCKET, S3_ACCESS_KEY and S3_SECRET_KEY`,
    );
}
