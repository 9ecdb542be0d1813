import { Rss } from "lucide-react";
import { useChange, useList } from "../../api/hooks.ts";
import type { Feed } from "../../api/routes.d.ts";
import { AskingButton } from "../../design/asking-button.tsx";
import { Button } from "../../design/button.tsx";
import { Copyable } from "../../design/copyable.tsx";
import { Card, Row, Stack } from "../../design/layout.tsx";
import { Setting } from "../../design/setting.tsx";
import { Failure, Loaded, ShowMore } from "../../design/states.tsx";
import { useSpiderKey } from "../use-spider.ts";

function FeedCard({ feed }: { feed: Feed }) {
  const input = { feed: feed.id, project: feed.project };
  return (
    <Card>
      <Stack gap={3}>
        <h3 dir="auto">{feed.title}</h3>
        <Copyable label="The feed's address" text={feed.url} />
        <Row>
          <AskingButton
            action="Change the address"
            question="Give this feed a new address?"
            route="POST /feeds/{feed}/rotate-token"
            input={input}
          >
            The present address stops working, for everyone who has it.
          </AskingButton>
          <AskingButton
            action="Delete the feed"
            variant="danger"
            question="Delete this feed?"
            route="DELETE /feeds/{feed}"
            input={input}
          >
            Its address stops working. The items stay.
          </AskingButton>
        </Row>
      </Stack>
    </Card>
  );
}

export function Feeds() {
  const key = useSpiderKey();
  const list = useList("GET /feeds", key);
  const create = useChange("POST /feeds");
  return (
    <Setting
      title="Feed"
      about="The newest items, for any feed reader. Whoever has the address can read this feed, and nothing else."
    >
      <Loaded query={list}>{(feeds) => feeds.map((feed) => <FeedCard key={feed.id} feed={feed} />)}</Loaded>
      <ShowMore list={list} />
      {list.data?.length === 0 && (
        <Row>
          <Button icon={Rss} isBusy={create.isPending} onClick={() => create.mutate(key)}>
            Make a feed
          </Button>
        </Row>
      )}
      <Failure error={create.error} />
    </Setting>
  );
}
