import { FileX } from "lucide-react";
import { Empty } from "../design/states.tsx";

export function NoKeptPages() {
  return (
    <Empty icon={FileX} title="No pages are kept">
      Crawl first. A spider keeps the pages that it reads, unless its <code>KEEP_HTML</code> setting is off.
    </Empty>
  );
}
