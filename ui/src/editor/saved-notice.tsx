import { ButtonLink } from "../design/button.tsx";
import { Notice } from "../design/notice.tsx";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";

/** Says that a version was saved, and offers to bring the items up to it. */
export function SavedNotice({ version, changesDefinition }: { version: number; changesDefinition: boolean }) {
  const { spider } = useSpiderKey();
  const hasCrawled = Boolean(useSpider().data?.last_run);
  const title = `Saved as version ${version}`;
  if (!changesDefinition) {
    return (
      <Notice tone="good" title={title}>
        Only comments or layout changed, so the spider reads pages as before.
      </Notice>
    );
  }
  const update = (
    <ButtonLink variant="primary" to="/spiders/$spider/reextract" params={{ spider }}>
      Update the stored items…
    </ButtonLink>
  );
  return (
    <Notice tone="good" title={title} actions={hasCrawled && update}>
      The next crawl uses it. {hasCrawled && "The stored items stay as they are until you update them."}
    </Notice>
  );
}
