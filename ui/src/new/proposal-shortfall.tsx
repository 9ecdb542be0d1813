// Why a proposal's job gave no spider, or one that collects nothing, and what to try next.
import type { JobWith } from "../api/jobs.ts";
import { Button } from "../design/button.tsx";
import { Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure } from "../design/states.tsx";
import { type Brief, briefOf } from "./brief.ts";

const UNREACHABLE = "The site could not be reached";
const NEEDS_LOGIN = "The site asks for a login";

const TITLES: Record<string, string> = {
  network: UNREACHABLE,
  timeout: UNREACHABLE,
  robots_unavailable: UNREACHABLE,
  host_down: UNREACHABLE,
  tls: "The site's secure connection failed",
  http_status: "The site did not give that page",
  robots: "The site's robots.txt keeps crawlers out",
  private_address: "That address is on a private network",
  off_site: "That address leads to another site",
  bot_check: "The site checks for bots",
  login_wall: NEEDS_LOGIN,
  paywall: NEEDS_LOGIN,
  no_browser: "The site needs a browser",
  no_content: "No articles were found",
  not_html: "That address is not a web page",
  no_rows: "No rows were found",
  no_items: "This spider would collect nothing",
};
const CODES_OF_NO_CONNECTION = ["network", "timeout", "tls", "robots_unavailable"];
/** An API's reply is no page, and may have rows. */
const CODES_OF_OTHER_KIND = ["no_content", "no_items", "no_rows", "not_html"];
const CODES_THAT_LAST = [...CODES_OF_OTHER_KIND, "robots", "off_site"];

function nextTries(code: string, brief: Brief): { label: string; brief: Brief }[] {
  const tries = CODES_THAT_LAST.includes(code) ? [] : [{ label: "Try again", brief }];
  if (CODES_OF_NO_CONNECTION.includes(code) && brief.url.startsWith("https:"))
    tries.push({ label: "Try without https", brief: { ...brief, url: brief.url.replace("https:", "http:") } });
  if (CODES_OF_OTHER_KIND.includes(code)) {
    const kind = brief.kind === "rows" ? "articles" : "rows";
    tries.push({ label: `Look for ${kind}`, brief: { ...brief, kind } });
  }
  return tries;
}

export function ProposalShortfall({ job, start }: { job: JobWith<unknown>; start(brief: Brief): void }) {
  if (!job.error) return null;
  const { code, message, problems } = job.error;
  if (problems) return <Failure title="No spider could be written" error={job.error} />;
  const brief = briefOf(job.input);
  const actions = nextTries(code, brief).map((next) => (
    <Button key={next.label} onClick={() => start(next.brief)}>
      {next.label}
    </Button>
  ));
  if (job.state === "cancelled")
    return (
      <Notice title="Stopped" actions={actions}>
        Nothing was saved.
      </Notice>
    );
  const title = TITLES[code] ?? (job.result ? "Incomplete" : "No spider could be written");
  return (
    <Notice tone={job.result ? "warning" : "bad"} title={title} actions={actions.length > 0 && actions}>
      <Stack gap={2}>
        {code !== "private_address" && <p>{message}</p>}
        {code === "robots" && <p>Try a part of the site that is open to them, or ask its owner.</p>}
        {code === "private_address" && (
          <p>
            The server fetches only what its operator allows there. If the site is yours, start the server with{" "}
            <code>scrapai serve --allow-private {new URL(brief.url).host}</code> and try again.
          </p>
        )}
      </Stack>
    </Notice>
  );
}
