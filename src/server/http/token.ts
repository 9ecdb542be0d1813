// Where the server's token comes from.
import { randomBytes } from "node:crypto";
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ConfigError, codeOf, type Runtime, writeFailure } from "../../app/index.ts";
import { isLoopback } from "./own-addresses.ts";

const VARIABLE = "SCRAPAI_TOKEN";
const TOKEN_BYTES = 32;
/** Anyone on the network may try tokens, so a short one would be found. */
const MIN_PUBLIC_TOKEN_CHARS = 16;
/** What a header can carry unchanged. */
const TOKEN_FORM = /^[!-~]+$/;
const HOW_TO_MAKE_ONE = 'Make one with "openssl rand -hex 32".';

/** The file appears whole or not at all, so that servers which start together agree on one token. */
function makeTokenFile(folder: string, file: string): void {
  const draft = `${file}.${randomBytes(4).toString("hex")}`;
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, `${randomBytes(TOKEN_BYTES).toString("hex")}\n`, { mode: 0o600 });
    linkSync(draft, file);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw writeFailure(file, error);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A secret in the data folder, which is made when it is first wanted. */
export function keptSecret({ dataFolder }: Runtime, name: string): string {
  const file = join(dataFolder, name);
  makeTokenFile(dataFolder, file);
  const token = readFileSync(file, "utf8").trim();
  if (TOKEN_FORM.test(token)) return token;
  throw new ConfigError({ file, problem: "this is not a token", fix: "Delete the file, and a new one is made." });
}

/** @throws ConfigError if the server would listen beyond loopback without a long token that the operator has set */
export function tokenFor(runtime: Runtime, host: string): string {
  const given = runtime.variable(VARIABLE)?.trim();
  if (given !== undefined && !TOKEN_FORM.test(given))
    throw new ConfigError({ key: VARIABLE, problem: "it must be ASCII, without spaces", fix: HOW_TO_MAKE_ONE });
  if (isLoopback(host)) return given ?? keptSecret(runtime, "token");
  if (given !== undefined && given.length >= MIN_PUBLIC_TOKEN_CHARS) return given;
  throw new ConfigError({
    key: VARIABLE,
    problem: `other machines can reach ${host}, so it must be set, to ${MIN_PUBLIC_TOKEN_CHARS} characters or more`,
    fix: HOW_TO_MAKE_ONE,
  });
}
