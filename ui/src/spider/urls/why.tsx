// What happened to one URL, and what would change that.
import { useRead } from "../../api/hooks.ts";
import type { Explanation } from "../../api/routes.d.ts";
import { Badge } from "../../design/badge.tsx";
import { ButtonLink } from "../../design/button.tsx";
import { Dialog, DialogActions } from "../../design/dialog.tsx";
import { Row, Stack } from "../../design/layout.tsx";
import { Notice } from "../../design/notice.tsx";
import { OutsideLink } from "../../design/outside-link.tsx";
import { Loaded } from "../../design/states.tsx";
import { typedAddress } from "../../new/typed-address.ts";
import { OUTCOME_WORDS } from "../outcomes.ts";
import { useSpiderKey } from "../use-spider.ts";
import styles from "./why.module.css";

function NextSteps({ explanation: { url, outcome, item_id, advice, attempts } }: { explanation: Explanation }) {
  const { spider } = useSpiderKey();
  const wasRead = outcome === "stored" || attempts.length > 0;
  return (
    <DialogActions>
      {item_id !== null && (
        <ButtonLink to="/spiders/$spider/items/$id" params={{ spider, id: `${item_id}` }}>
          Read the item
        </ButtonLink>
      )}
      {wasRead && (
        <ButtonLink to="/spiders/$spider/pick" params={{ spider }} search={{ url }}>
          Pick on this page
        </ButtonLink>
      )}
      {wasRead && advice && (
        <ButtonLink to="/spiders/$spider/reextract" params={{ spider }}>
          Update the stored items
        </ButtonLink>
      )}
      {advice && (
        // A page that failed is seldom mended in the spider.
        <ButtonLink variant={outcome === "failed" ? "plain" : "primary"} to="/spiders/$spider/edit" params={{ spider }}>
          Open the editor
        </ButtonLink>
      )}
    </DialogActions>
  );
}

function Story({ explanation }: { explanation: Explanation }) {
  const { url, outcome, story, advice } = explanation;
  const { tone, name } = OUTCOME_WORDS[outcome];
  return (
    <Stack className={styles.why}>
      <Row>
        <Badge tone={tone}>{name}</Badge>
        <OutsideLink url={url} />
      </Row>
      <ol>
        {[...new Set(story)].map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ol>
      {advice && (
        <Notice tone="info" title="What would change this">
          {advice}
        </Notice>
      )}
      <NextSteps explanation={explanation} />
    </Stack>
  );
}

export function Why({ url, onClose }: { url: string; onClose(): void }) {
  const why = useRead("GET /spiders/{spider}/why", { ...useSpiderKey(), url: typedAddress(url) ?? url });
  return (
    <Dialog title="What happened to this address" isWide onClose={onClose}>
      <Loaded query={why}>{(explanation) => <Story explanation={explanation} />}</Loaded>
    </Dialog>
  );
}
