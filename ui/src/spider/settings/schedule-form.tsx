import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useChange } from "../../api/hooks.ts";
import type { Schedule } from "../../api/routes.d.ts";
import { Button } from "../../design/button.tsx";
import { Fact, Facts } from "../../design/facts.tsx";
import { Field } from "../../design/fields.tsx";
import { Form } from "../../design/form.tsx";
import { Row } from "../../design/layout.tsx";
import { Failure } from "../../design/states.tsx";
import { Time } from "../../design/time.tsx";
import { toast } from "../../design/toast.tsx";
import { UnsavedGuard } from "../../design/unsaved-guard.tsx";
import { formatMoment } from "../../text/format.ts";
import { useSpiderKey } from "../use-spider.ts";
import { cronOf, type Rhythm, rhythmOf } from "./rhythm.ts";

const CHOICES = { never: "Never", hour: "Every hour", day: "Every day", week: "Every week", custom: "By cron" };
const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

type Plan = Rhythm & { timezone: string };

function PlanFields({ plan, onChange }: { plan: Plan; onChange(plan: Plan): void }) {
  const control = (name: keyof Plan) => ({
    value: plan[name],
    onChange: (event: { target: { value: string } }) => onChange({ ...plan, [name]: event.target.value }),
  });
  const hasTime = plan.every === "day" || plan.every === "week";
  const zones = [...new Set([plan.timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
  return (
    <Row gap={3}>
      <Field label="How often">
        <select {...control("every")}>
          {Object.entries(CHOICES).map(([every, name]) => (
            <option key={every} value={every}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      {plan.every === "week" && (
        <Field label="On">
          <select {...control("weekday")}>
            {WEEKDAYS.map((name, number) => (
              <option key={name} value={number}>
                {name}
              </option>
            ))}
          </select>
        </Field>
      )}
      {hasTime && (
        <Field label="At">
          <input type="time" required {...control("time")} />
        </Field>
      )}
      {plan.every === "custom" && (
        <Field label="Cron expression">
          <input required spellCheck={false} {...control("cron")} />
        </Field>
      )}
      {(hasTime || plan.every === "custom") && (
        <Field label="Time zone">
          <select {...control("timezone")}>
            {zones.map((zone) => (
              <option key={zone}>{zone}</option>
            ))}
          </select>
        </Field>
      )}
    </Row>
  );
}

function Firings({ schedule: { next, last } }: { schedule: Schedule }) {
  return (
    <Facts>
      {next && <Fact name="Next">{formatMoment(next)}</Fact>}
      {last && (
        <Fact name="Last">
          <Time at={last.due_at} />: {last.message}{" "}
          {last.job && (
            <Link to="/activity/$job" params={{ job: last.job.id }}>
              See the job
            </Link>
          )}
        </Fact>
      )}
    </Facts>
  );
}

export function ScheduleForm({ kind, schedule }: { kind: Schedule["kind"]; schedule: Schedule | undefined }) {
  const key = { ...useSpiderKey(), kind };
  const save = useChange("PUT /spiders/{spider}/schedules/{kind}");
  const remove = useChange("DELETE /spiders/{spider}/schedules/{kind}");
  const saved: Plan = { ...rhythmOf(schedule?.cron), timezone: schedule?.timezone ?? OWN_ZONE };
  const [edited, setEdited] = useState<Plan>();
  const plan = edited ?? saved;
  const cron = cronOf(plan);
  const hasEdits = cron !== cronOf(saved) || (cron !== undefined && plan.timezone !== saved.timezone);
  function submit(): void {
    const then = { onSuccess: () => toast("The schedule is saved.") };
    if (cron === undefined) remove.mutate(key, then);
    // The page does not offer `shards` and `since`, and must not drop what another program has set.
    else save.mutate({ ...key, cron, timezone: plan.timezone, shards: schedule?.shards, since: schedule?.since }, then);
  }
  return (
    <Form onSubmit={submit}>
      <PlanFields plan={plan} onChange={setEdited} />
      {hasEdits && <Failure error={cron === undefined ? remove.error : save.error} />}
      {hasEdits && (
        <Row>
          <Button type="submit" variant="primary" isBusy={save.isPending || remove.isPending}>
            Save the schedule
          </Button>
          <Button onClick={() => setEdited(undefined)}>Cancel</Button>
        </Row>
      )}
      {schedule && !hasEdits && <Firings schedule={schedule} />}
      <UnsavedGuard hasEdits={hasEdits} />
    </Form>
  );
}
