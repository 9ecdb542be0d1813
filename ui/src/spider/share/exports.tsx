// An export is a job, and is offered only once it is whole. A streamed file that broke off would look complete.
import { getRouteApi } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { StopJob } from "../../activity/stop-job.tsx";
import { addressOf } from "../../api/client.ts";
import { useChange } from "../../api/hooks.ts";
import { hasEnded, type JobWith, useJob } from "../../api/jobs.ts";
import type { ExportJobResult } from "../../api/routes.d.ts";
import { Button, ButtonAnchor } from "../../design/button.tsx";
import { Checkbox, Field } from "../../design/fields.tsx";
import { Form } from "../../design/form.tsx";
import { JobProgress, JobShortfall } from "../../design/job-status.tsx";
import { Row, Stack } from "../../design/layout.tsx";
import { Notice } from "../../design/notice.tsx";
import { Setting } from "../../design/setting.tsx";
import { Failure } from "../../design/states.tsx";
import { counted, formatBytes } from "../../text/format.ts";
import { useSpiderKey } from "../use-spider.ts";

const route = getRouteApi("/spiders/$spider/share");
const FORMATS = {
  csv: "CSV, for a spreadsheet",
  jsonl: "JSON Lines",
  json: "JSON",
  parquet: "Parquet",
  "warc.gz": "WARC, of the kept pages",
};

function ExportedFile({ job }: { job: JobWith<ExportJobResult> }) {
  if (!hasEnded(job)) return <JobProgress job={job} title="Writing the file" actions={<StopJob job={job} />} />;
  if (job.state !== "succeeded" || !job.result) return <JobShortfall job={job} />;
  const { items, items_without_page: lacking, name, bytes } = job.result;
  if (items === 0 && !lacking)
    return <Notice tone="warning">No item fits these choices, so the file would be empty.</Notice>;
  const download = (
    <ButtonAnchor variant="primary" icon={Download} href={addressOf("GET /jobs/{id}/file", { id: job.id })} download>
      Download
    </ButtonAnchor>
  );
  return (
    <Notice tone={lacking ? "warning" : "good"} title={name} actions={download}>
      {counted(items, "item")}, {formatBytes(bytes)}. The server keeps it for a day.
      {lacking ? ` It lacks ${counted(lacking, "item")} whose page was not kept.` : null}
    </Notice>
  );
}

export function Exports() {
  const key = useSpiderKey();
  const navigate = route.useNavigate();
  const job = useJob<ExportJobResult>(route.useSearch().job);
  const start = useChange("POST /spiders/{spider}/exports");
  function submit(form: FormData): void {
    const choices = {
      format: form.get("format") as keyof typeof FORMATS,
      search: `${form.get("search")}`.trim() || undefined,
      skip_removed: form.has("skip_removed"),
      dedupe: form.has("dedupe"),
      include_html: form.has("include_html"),
    };
    const show = ({ id }: { id: string }) => navigate({ search: { job: id }, replace: true, resetScroll: false });
    start.mutate({ ...key, ...choices }, { onSuccess: show });
  }
  return (
    <Setting title="Export" about="The items as one file, with their text and every field.">
      <Form onSubmit={submit}>
        <Row gap={3}>
          <Field label="Format">
            <select name="format">
              {Object.entries(FORMATS).map(([format, name]) => (
                <option key={format} value={format}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
          <Field label="Only items with these words">
            <input name="search" dir="auto" placeholder="All items" />
          </Field>
        </Row>
        <Stack gap={2}>
          <Checkbox name="skip_removed">Leave out items whose page is gone</Checkbox>
          <Checkbox name="dedupe">Leave out near-copies of an earlier item</Checkbox>
          <Checkbox name="include_html">Add each page's HTML</Checkbox>
        </Stack>
        <Row>
          <Button type="submit" isBusy={start.isPending}>
            Make the file
          </Button>
        </Row>
      </Form>
      <Failure error={start.error ?? job.error} />
      {job.data && <ExportedFile job={job.data} />}
    </Setting>
  );
}
