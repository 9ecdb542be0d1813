import { existsSync } from "node:fs";
import { z } from "zod";
import { makeFolder, writeWholeFile } from "../../export/write-file.ts";
import { downloadBrowser, findBrowser } from "../../render/find-browser.ts";
import { browserSetup } from "../runtime/machine.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { useCase } from "../runtime/use-case.ts";
import { ENV_FILE } from "../runtime/variables.ts";
import { setupReportSchema, verifySetup } from "./verify.ts";

const OWNER_ONLY = 0o600;

const ENV_TEMPLATE = `# scrapai's settings for this folder. A variable in the environment wins over its line here.
# DATA_DIR=./data
# DATABASE_URL=sqlite:///data/scrapai.db
# DATABASE_URL=postgresql://USER:PASSWORD@HOST/NAME
# SCRAPAI_BROWSER=/usr/bin/chromium

# A proxy named "datacenter", for PROXY_TYPE.
# DATACENTER_PROXY_URL=http://USER:PASSWORD@HOST:PORT

# With all four, a crawl without a limit uploads the day's JSONL.
# S3_ENDPOINT=
# S3_BUCKET=
# S3_ACCESS_KEY=
# S3_SECRET_KEY=
`;

/** A browser that `SCRAPAI_BROWSER` names is the user's choice, even if it is missing. */
async function needsBrowser(runtime: Runtime): Promise<boolean> {
  const setup = browserSetup(runtime);
  if (setup.browserPath !== undefined) return false;
  const found = await findBrowser(setup).catch(() => undefined);
  return found === undefined;
}

/** Creates what is missing, and changes nothing that is there. */
export const setUp = useCase(
  {
    input: z.object({ skipDeps: z.boolean().default(false).describe("Install no browser.") }),
    output: setupReportSchema,
  },
  async (runtime, { skipDeps }, context) => {
    const envFile = runtime.path(ENV_FILE);
    if (!existsSync(envFile)) await writeWholeFile(envFile, [ENV_TEMPLATE], { mode: OWNER_ONLY });
    await makeFolder(runtime.dataFolder);
    // Opening the database creates it.
    await runtime.store();
    if (!skipDeps && (await needsBrowser(runtime))) {
      context.log("info", "Downloading Chromium into Playwright's cache.");
      await downloadBrowser(browserSetup(runtime), context);
    }
    return verifySetup(runtime, {}, context);
  },
);
