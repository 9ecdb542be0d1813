// The S3 bucket that the variables name.
import { ConfigError } from "../../core/errors.ts";
import type { Bucket } from "../../net/s3.ts";
import type { Runtime } from "./runtime.ts";

const S3_VARIABLES = ["S3_ENDPOINT", "S3_BUCKET", "S3_ACCESS_KEY", "S3_SECRET_KEY"];

/** Nothing if S3 is not set up. @throws ConfigError if it is set up in part */
export function configuredBucket(runtime: Runtime): Bucket | undefined {
  const [endpoint, name, accessKey, secretKey] = S3_VARIABLES.map(runtime.variable);
  if (!endpoint || !name || !accessKey || !secretKey) {
    const missing = S3_VARIABLES.filter((variable) => !runtime.variable(variable));
    if (missing.length === S3_VARIABLES.length) return undefined;
    throw new ConfigError({
      key: missing.join(", "),
      problem: "not set, so nothing is uploaded to S3",
      fix: "Set all four S3 variables, or none.",
    });
  }
  const address = endpoint.includes("://") ? endpoint : `https://${endpoint}`;
  if (!URL.canParse(address))
    throw new ConfigError({
      key: "S3_ENDPOINT",
      problem: "not a URL, so nothing is uploaded",
      fix: "Write it like https://s3.example.com.",
    });
  const sessionToken = runtime.variable("S3_SESSION_TOKEN");
  return { endpoint: address, name, accessKey, secretKey, sessionToken, region: runtime.variable("S3_REGION") };
}

/** Whether uploads are meant, even if a variable is missing or wrong. */
export const wantsUploads = (runtime: Runtime) => S3_VARIABLES.some(runtime.variable);
