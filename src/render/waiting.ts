import type { Page } from "playwright-core";

export function isTimeout(error: unknown): boolean {
  return error instanceof Error && error.name === "TimeoutError";
}

/** Resolves to whether the wait ended in time. */
export async function inTime(wait: Promise<unknown>): Promise<boolean> {
  try {
    await wait;
    return true;
  } catch (error) {
    if (isTimeout(error)) return false;
    throw error;
  }
}

/** Resolves once no script holds the page, and no new document is on its way. An error is an answer too. */
export async function whenResponsive(tab: Page): Promise<void> {
  await tab.evaluate("0").catch(() => {});
}
