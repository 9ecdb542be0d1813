// Follows the guide to prices as a reader would, on the demo site's market.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serveDemoSite } from "../../src/app/crawls/demo/site.ts";
import { patternOf, SERVE_DEMO, SHOWN_PORT, stepsOf, withoutWhatVaries } from "../helpers/manual.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

const SHOWS_FAILURE = /^(?:error:|\w+: redesign)/m;

/** `printed` has the result first, and then whatever went to standard error. */
async function run(line: string, space): Promise<{ status: number; printed: string }> {
  const [program, ...args] = line.split(" ");
  if (program === "curl") {
    const [, method, url] = args;
    return { status: 0, printed: await (await fetch(url, { method })).text() };
  }
  expect(program).toBe("scrapai");
  const { status, stdout, stderr } = await space.command(args);
  return { status, printed: (stdout + stderr).replaceAll("\r\n", "\n") };
}

test("docs/prices.md shows what its commands print", async () => {
  const space = workspace();
  // These only spare the waits.
  space.write("data/default/project.json", { settings: { AUTOTHROTTLE_ENABLED: false, RETRY_TIMES: 0 } });
  const demo = await serveDemoSite();
  onTestFinished(demo.close);
  const guide = readFileSync(join(ROOT, "docs/prices.md"), "utf8");
  const steps = stepsOf(guide.replaceAll(`:${SHOWN_PORT}`, `:${new URL(demo.url).port}`));
  expect(steps.length).toBeGreaterThan(15);
  for (const step of steps) {
    if ("file" in step) {
      space.write(step.file, step.text);
    } else if (step.command !== SERVE_DEMO) {
      const { status, printed } = await run(step.command, space);
      expect(withoutWhatVaries(printed), step.command).toMatch(patternOf(step.shown));
      expect(status, step.command).toBe(SHOWS_FAILURE.test(step.shown) ? 1 : 0);
    }
  }
});
