import { useNavigate } from "@tanstack/react-router";
import { useChange, useRead } from "../../api/hooks.ts";
import type { Schedule, Spider } from "../../api/routes.d.ts";
import { AskingButton } from "../../design/asking-button.tsx";
import { Checkbox } from "../../design/fields.tsx";
import { DocumentTitle, Row } from "../../design/layout.tsx";
import { Setting } from "../../design/setting.tsx";
import { Failure, Loaded } from "../../design/states.tsx";
import { toast } from "../../design/toast.tsx";
import { counted } from "../../text/format.ts";
import { useSpider, useSpiderKey } from "../use-spider.ts";
import { ScheduleForm } from "./schedule-form.tsx";

const RIGHTS = {
  operator:
    "It was set up on the server itself, so it may use the server's saved logins, proxies and project settings.",
  caller:
    "It was saved from this page or the API, so it reaches only public sites and the hosts that the server allows.",
};

function Schedules({ schedules }: { schedules: Schedule[] }) {
  const formFor = (kind: Schedule["kind"]) => (
    <ScheduleForm kind={kind} schedule={schedules.find((schedule) => schedule.kind === kind)} />
  );
  return (
    <>
      <Setting title="Crawl schedule" about="Each crawl fetches only what is new or due. The server must be running.">
        {formFor("crawl")}
      </Setting>
      <Setting title="Health check schedule" about="A check reads a few pages, to notice a redesign or a block early.">
        {formFor("health")}
      </Setting>
    </>
  );
}

function Standing({ spider }: { spider: Spider }) {
  const key = useSpiderKey();
  const navigate = useNavigate();
  const update = useChange("PATCH /spiders/{spider}");
  function leave(): void {
    toast(`${spider.name} is deleted.`);
    navigate({ to: "/", replace: true, ignoreBlocker: true });
  }
  return (
    <>
      <Setting title="Status" about="An inactive spider keeps its items, and its schedules rest.">
        <Checkbox
          checked={update.isPending || update.isSuccess ? update.variables.active : spider.active}
          onChange={(event) => update.mutate({ ...key, active: event.target.checked })}
        >
          Active
        </Checkbox>
        <Failure error={update.error} />
        <small>{RIGHTS[spider.saved_by]}</small>
      </Setting>
      <Setting title="Delete" about="Export the items first if you want to keep them.">
        <Row>
          <AskingButton
            action="Delete the spider"
            variant="danger"
            question={`Delete ${spider.name}?`}
            route="DELETE /spiders/{spider}"
            input={key}
            onDone={leave}
          >
            Its {counted(spider.items, "item")}, kept pages, runs and versions are deleted with it. This cannot be
            undone.
          </AskingButton>
        </Row>
      </Setting>
    </>
  );
}

export function SettingsTab() {
  const key = useSpiderKey();
  const schedules = useRead("GET /schedules", key);
  const spider = useSpider();
  return (
    <>
      <DocumentTitle>{`Settings of ${key.spider}`}</DocumentTitle>
      <Loaded query={schedules}>{({ data }) => <Schedules schedules={data} />}</Loaded>
      <Loaded query={spider}>{(latest) => <Standing spider={latest} />}</Loaded>
    </>
  );
}
