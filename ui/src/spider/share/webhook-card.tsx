import { useChange } from "../../api/hooks.ts";
import type { Webhook, WebhookAttempt } from "../../api/routes.d.ts";
import { AskingButton } from "../../design/asking-button.tsx";
import { Badge } from "../../design/badge.tsx";
import { Button } from "../../design/button.tsx";
import { Fact, Facts } from "../../design/facts.tsx";
import { Card, Row, Stack } from "../../design/layout.tsx";
import { Notice } from "../../design/notice.tsx";
import { Failure } from "../../design/states.tsx";
import { Time } from "../../design/time.tsx";
import { formatNumber } from "../../text/format.ts";
import { EVENT_WORDS } from "./webhook-events.ts";

const STATES = {
  active: { tone: "good", name: "Active" },
  failing: { tone: "bad", name: "Failing" },
  paused: { tone: "neutral", name: "Paused" },
} as const;

function TestResult({ result: { error, reply } }: { result: Pick<WebhookAttempt, "error" | "reply"> }) {
  if (!error) return <Notice tone="good">The receiver took the test message.</Notice>;
  return (
    <Notice tone="bad" title="The test message did not arrive">
      {error} {reply && <q>{reply}</q>}
    </Notice>
  );
}

function Delivery({ webhook }: { webhook: Webhook }) {
  const { spider, events, waiting, waiting_is_exact, last_error, next_try_at, attempts } = webhook;
  const delivered = attempts.find(({ error }) => error === null);
  return (
    <Facts>
      <Fact name="Posts to">
        <bdi>{webhook.url}</bdi>
      </Fact>
      <Fact name="When">{events.map((event) => EVENT_WORDS[event]).join(". ")}.</Fact>
      {spider === null && <Fact name="For">Every spider of the project</Fact>}
      {delivered && (
        <Fact name="Last delivered">
          <Time at={delivered.at} />
        </Fact>
      )}
      {waiting > 0 && <Fact name="Waiting">{`${formatNumber(waiting)}${waiting_is_exact ? "" : " or more"}`}</Fact>}
      {last_error && <Fact name="Last failure">{last_error}</Fact>}
      {next_try_at && (
        <Fact name="Next try">
          <Time at={next_try_at} />
        </Fact>
      )}
    </Facts>
  );
}

export function WebhookCard({ webhook, onNewSecret }: { webhook: Webhook; onNewSecret(secret: string): void }) {
  const input = { webhook: webhook.id, project: webhook.project };
  const test = useChange("POST /webhooks/{webhook}/test");
  const update = useChange("PATCH /webhooks/{webhook}");
  const retry = useChange("POST /webhooks/{webhook}/retry");
  const { tone, name } = STATES[webhook.state];
  const isPaused = webhook.state === "paused";
  return (
    <Card>
      <Stack gap={3}>
        <Row>
          <h3>Webhook {webhook.id}</h3>
          <Badge tone={tone}>{name}</Badge>
        </Row>
        <Delivery webhook={webhook} />
        {test.data && <TestResult result={test.data} />}
        <Failure error={test.error ?? update.error ?? retry.error} />
        <Row>
          {webhook.state === "failing" && (
            <Button isBusy={retry.isPending} onClick={() => retry.mutate(input)}>
              Try again now
            </Button>
          )}
          <Button isBusy={test.isPending} onClick={() => test.mutate(input)}>
            Send a test
          </Button>
          <Button isBusy={update.isPending} onClick={() => update.mutate({ ...input, paused: !isPaused })}>
            {isPaused ? "Resume" : "Pause"}
          </Button>
          <AskingButton
            action="Change the secret"
            question="Give this webhook a new secret?"
            route="POST /webhooks/{webhook}/rotate-secret"
            input={input}
            onDone={({ secret }) => onNewSecret(secret)}
          >
            The present secret signs messages too for one more day. Give the receiver the new one before then.
          </AskingButton>
          <AskingButton
            action="Delete the webhook"
            variant="danger"
            question="Delete this webhook?"
            route="DELETE /webhooks/{webhook}"
            input={input}
          >
            Messages that are still waiting will never be sent.
          </AskingButton>
        </Row>
      </Stack>
    </Card>
  );
}
