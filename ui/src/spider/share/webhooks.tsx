import { Plus } from "lucide-react";
import { useState } from "react";
import { useChange, useList } from "../../api/hooks.ts";
import type { Webhook } from "../../api/routes.d.ts";
import { Button } from "../../design/button.tsx";
import { Copyable } from "../../design/copyable.tsx";
import { Dialog, DialogActions } from "../../design/dialog.tsx";
import { Checkbox, Field } from "../../design/fields.tsx";
import { Form } from "../../design/form.tsx";
import { Row, Stack } from "../../design/layout.tsx";
import { Setting } from "../../design/setting.tsx";
import { Failure, Loaded, ShowMore } from "../../design/states.tsx";
import { useSpiderKey } from "../use-spider.ts";
import { WebhookCard } from "./webhook-card.tsx";
import { EVENT_WORDS } from "./webhook-events.ts";

/** The list is the project's, so it is read in pages as large as the server gives. */
const PAGE_SIZE = 1000;
const READ_EVERY_MS = 4000;

function NewWebhook({ onMade, onClose }: { onMade(secret: string): void; onClose(): void }) {
  const key = useSpiderKey();
  const create = useChange("POST /webhooks");
  function submit(form: FormData): void {
    const choices = { url: `${form.get("url")}`.trim(), events: form.getAll("events") as Webhook["events"] };
    create.mutate({ ...key, ...choices }, { onSuccess: ({ secret }) => onMade(secret) });
  }
  return (
    <Dialog title="Add a webhook" onClose={onClose}>
      <Form onSubmit={submit}>
        <Field label="Post messages to">
          <input name="url" type="url" required placeholder="https://…" />
        </Field>
        <Stack gap={2} role="group" aria-label="When">
          {Object.entries(EVENT_WORDS).map(([event, words]) => (
            <Checkbox key={event} name="events" value={event} defaultChecked>
              {words}
            </Checkbox>
          ))}
        </Stack>
        <Failure error={create.error} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isBusy={create.isPending}>
            Add the webhook
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function Secret({ secret, onClose }: { secret: string; onClose(): void }) {
  return (
    <Dialog title="The webhook's secret" onClose={onClose}>
      <p>The receiver checks each message's signature with it. It is shown only this once.</p>
      <Copyable label="Secret" text={secret} />
      <DialogActions>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}

export function Webhooks() {
  const { spider, project } = useSpiderKey();
  const list = useList("GET /webhooks", { project, limit: PAGE_SIZE }, { everyMs: READ_EVERY_MS });
  const [isAdding, setAdding] = useState(false);
  const [secret, setSecret] = useState<string>();
  const hearsOfSpider = (webhook: Webhook) => webhook.spider === spider || webhook.spider === null;
  function showSecret(made: string): void {
    setAdding(false);
    setSecret(made);
  }
  return (
    <Setting
      title="Webhooks"
      about="Signed messages to another program. One that fails is tried again until it arrives."
    >
      <Loaded query={list}>
        {(webhooks) =>
          webhooks
            .filter(hearsOfSpider)
            .map((webhook) => <WebhookCard key={webhook.id} webhook={webhook} onNewSecret={setSecret} />)
        }
      </Loaded>
      <ShowMore list={list} />
      <Row>
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a webhook
        </Button>
      </Row>
      {isAdding && <NewWebhook onMade={showSecret} onClose={() => setAdding(false)} />}
      {secret && <Secret secret={secret} onClose={() => setSecret(undefined)} />}
    </Setting>
  );
}
