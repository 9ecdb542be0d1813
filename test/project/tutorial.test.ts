// Follows the manual's walk-throughs as a reader would, and checks that each command prints what the page shows.
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { patternOf, SERVE_DEMO, SHOWN_PORT, stepsOf, withoutWhatVaries } from "../helpers/manual.ts";
import { SHORT_LIVED } from "../helpers/node-flags.ts";
import { CLI, ROOT, workspace } from "../helpers/workspace.ts";

/** A shell in an empty folder with `scrapai` on its PATH. Both output streams go to one, as in a terminal. */
function terminal() {
  const space = workspace();
  const scrapai = space.write(
    "bin/scrapai",
    `#!/bin/sh\nexec "${process.execPath}" ${SHORT_LIVED.join(" ")} "${CLI}" "$@"\n`,
  );
  chmodSync(scrapai, 0o755);
  const env = { PATH: dirname(scrapai) + delimiter + process.env.PATH };
  return {
    save: space.write,
    start: (line: string) => space.start([`exec 2>&1; ${line}`], { command: ["sh", "-c"], env }),
  };
}

/** Serves the demo site on a free port, since the one that the manual shows may be taken. */
async function serveDemo(shell: ReturnType<typeof terminal>): Promise<{ port: string; printed: string }> {
  const { child, output } = shell.start(`exec ${SERVE_DEMO} --port 0`);
  while (output.stdout.split("\n").length <= 2) await once(child.stdout, "data");
  return { port: new URL(output.stdout.split("\n")[0]).port, printed: output.stdout };
}

test.each(["README.md", "docs/tutorial.md", "docs/javascript.md"])("%s shows what its commands print", async (page) => {
  const shell = terminal();
  const demo = await serveDemo(shell);
  const steps = stepsOf(readFileSync(join(ROOT, page), "utf8").replaceAll(`:${SHOWN_PORT}`, `:${demo.port}`));
  expect(steps.length).toBeGreaterThan(2);
  for (const step of steps) {
    if ("file" in step) {
      shell.save(step.file, step.text);
    } else if (step.command === SERVE_DEMO) {
      expect(demo.printed).toBe(step.shown);
    } else {
      const { status, stdout } = await shell.start(step.command).done;
      expect(withoutWhatVaries(stdout), step.command).toMatch(patternOf(step.shown));
      expect(status, step.command).toBe(step.shown.startsWith("error:") ? 1 : 0);
    }
  }
});
