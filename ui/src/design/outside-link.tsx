import type { ReactNode } from "react";
import { shortUrl } from "../text/format.ts";

const WEB_ADDRESS = /^https?:\/\//i;

/** A link to a crawled address, in a new tab. Any other scheme, such as `javascript:`, stays text. */
export function OutsideLink({ url, className, children }: { url: string; className?: string; children?: ReactNode }) {
  const text = children ?? <bdi>{shortUrl(url)}</bdi>;
  if (!WEB_ADDRESS.test(url)) return <span className={className}>{text}</span>;
  return (
    <a href={url} className={className} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
}
