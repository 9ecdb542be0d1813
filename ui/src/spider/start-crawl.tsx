import { Play, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import type { InputOf } from "../api/client.ts";
import { useChange } from "../api/hooks.ts";
import { Button } from "../design/button.tsx";
import { Dialog, DialogActions } from "../design/dialog.tsx";
import { Checkbox, Field } from "../design/fields.tsx";
import { Form } from "../design/form.tsx";
import { Failure } from "../design/states.tsx";
import { useSpiderKey } from "./use-spider.ts";

type Options = Omit<InputOf<"POST /spiders/{spider}/crawls">, "spider">;

function optionsIn(form: FormData): Options {
  return {
    limit: Number(form.get("limit")) || undefined,
    since: `${form.get("since")}` || undefined,
    refresh: form.has("refresh"),
    reset_deltafetch: form.has("afresh"),
  };
}

export function StartCrawl() {
  const key = useSpiderKey();
  const crawl = useChange("POST /spiders/{spider}/crawls");
  const [isChoosing, setChoosing] = useState(false);
  const close = () => {
    setChoosing(false);
    crawl.reset();
  };
  const start = (options: Options) => crawl.mutate({ ...key, ...options }, { onSuccess: () => setChoosing(false) });
  return (
    <>
      <Button icon={SlidersHorizontal} label="Crawl with options" onClick={() => setChoosing(true)} />
      <Button variant="primary" icon={Play} isBusy={crawl.isPending} onClick={() => start({})}>
        Crawl now
      </Button>
      {!isChoosing && crawl.error && (
        <Dialog title="The crawl could not start" onClose={close}>
          <Failure error={crawl.error} />
        </Dialog>
      )}
      {isChoosing && (
        <Dialog title="Crawl with options" onClose={close}>
          <Form onSubmit={(form) => start(optionsIn(form))}>
            <Field label="Stop after this many items" hint="The next crawl goes on from there.">
              <input name="limit" type="number" min={1} placeholder="No limit" />
            </Field>
            <Field label="Leave out what is dated before" hint="By the dates in feeds, sitemaps and addresses.">
              <input name="since" type="date" />
            </Field>
            <Checkbox name="refresh">Fetch the stored items' pages again, to find changes</Checkbox>
            <Checkbox name="afresh">Start afresh, as if no page had been seen. The items stay</Checkbox>
            <Failure error={crawl.error} />
            <DialogActions>
              <Button onClick={close}>Cancel</Button>
              <Button type="submit" variant="primary" isBusy={crawl.isPending}>
                Start the crawl
              </Button>
            </DialogActions>
          </Form>
        </Dialog>
      )}
    </>
  );
}
