import { useRead } from "../api/hooks.ts";
import { Notice } from "../design/notice.tsx";
import { useSpiderKey } from "./use-spider.ts";
import { isCrawling } from "./use-standing.ts";

/** A crawl that reaches its limit is no fault of the spider's health, and yet its items must not pass for the whole site. */
export function LimitNotice() {
  const { data: standing } = useRead("GET /spiders/{spider}/overview", useSpiderKey());
  if (standing?.last_run?.state !== "stopped" || isCrawling(standing)) return null;
  return (
    <Notice tone="info">
      The last crawl stopped at its limit, so the site may have more than these items. The next goes on from there.
    </Notice>
  );
}
