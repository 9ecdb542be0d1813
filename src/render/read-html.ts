import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession, Page } from "playwright-core";
import { type Flattened, flatten } from "./flatten.ts";

/** A frame that is still on its way gets this long. */
const PATIENCE_MS = 5000;
const POLL_MS = 200;

/** In a world of its own, since pages replace the built-in functions that it uses. */
async function flattenIn(session: CDPSession, url: string): Promise<Flattened> {
  const { frameTree } = await session.send("Page.getFrameTree");
  const world = await session.send("Page.createIsolatedWorld", { frameId: frameTree.frame.id, worldName: "scrapai" });
  const { result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
    functionDeclaration: String(flatten),
    arguments: [{ value: url }],
    executionContextId: world.executionContextId,
    returnByValue: true,
  });
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
  return result.value;
}

/** What the tab shows, as HTML whose links are right when it is read as the page at `url`. */
export async function readHtml(tab: Page, url: string, signal: AbortSignal): Promise<string> {
  const session = await tab.context().newCDPSession(tab);
  try {
    for (let waited = 0; ; waited += POLL_MS) {
      // The page may have been reloading itself just then.
      const { html, isLoading } = await flattenIn(session, url).catch(() => flattenIn(session, url));
      if (!isLoading || waited >= PATIENCE_MS) return html;
      await sleep(POLL_MS, undefined, { signal });
    }
  } finally {
    session.detach().catch(() => {});
  }
}
