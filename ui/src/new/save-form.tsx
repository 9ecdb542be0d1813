import { useMutation } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { type SubmitEvent, useId, useState } from "react";
import { call, hasCode } from "../api/client.ts";
import { refreshReads, useRead } from "../api/hooks.ts";
import type { NewJobResult } from "../api/routes.d.ts";
import { Button } from "../design/button.tsx";
import { Field } from "../design/fields.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure } from "../design/states.tsx";
import { toast } from "../design/toast.tsx";
import { useDraft } from "../design/use-draft.ts";
import { useProject } from "../shell/address.ts";
import { freeName, SPIDER_NAME, withName } from "./names.ts";
import styles from "./new.module.css";

const route = getRouteApi("/new");

const TRIAL_ITEMS = 50;
const MAX_LISTED_SPIDERS = 1000;

function useFreeName(wanted: string): string {
  const input = { project: useProject(), name: wanted, limit: MAX_LISTED_SPIDERS };
  // It is read once, so that the name does not change under the user's hands.
  const { data, isFetchedAfterMount } = useRead("GET /spiders", input);
  const [name, setName] = useState<string>();
  if (name === undefined && data && isFetchedAfterMount)
    setName(
      freeName(
        wanted,
        data.data.map((spider) => spider.name),
      ),
    );
  return name ?? wanted;
}

/** Saving names no version, so the server refuses to replace another spider. */
export function SaveForm({ proposal }: { proposal: NewJobResult }) {
  const project = useProject();
  const navigate = route.useNavigate();
  const suggested = useFreeName(proposal.name);
  const usualCrawl = proposal.rows ? "all" : "trial";
  const [draft, setDraft] = useDraft<{ name?: string; crawl?: string }>(`save ${route.useSearch().job}`);
  const { name: typed = suggested, crawl = usualCrawl } = draft ?? {};
  const name = typed.trim();
  const isBadName = !SPIDER_NAME.test(name);
  const faultId = useId();

  const save = useMutation({
    async mutationFn() {
      const key = { spider: name, project };
      await call("PUT /spiders/{spider}", { ...key, text: withName(proposal.text, name) });
      if (crawl === "none") return;
      const limit = crawl === "trial" ? TRIAL_ITEMS : undefined;
      // Saving the same text again changes nothing, so the user can simply try again.
      await call("POST /spiders/{spider}/crawls", { ...key, limit }).catch((error: Error) => {
        throw new Error(`The spider is saved, but its crawl could not be started. ${error.message}`);
      });
    },
    onSettled: () => void refreshReads(),
  });
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isBadName) return;
    save.mutate(undefined, {
      onSuccess() {
        toast(`Saved ${name}`);
        navigate({ to: "/spiders/$spider", params: { spider: name }, search: {} });
      },
    });
  }
  function edit(changes: typeof draft): void {
    save.reset();
    setDraft({ ...draft, ...changes });
  }

  const isTaken = hasCode(save.error, "conflict");
  return (
    <form className={styles.save} aria-label="Save the spider" onSubmit={submit}>
      <div id={faultId} className={styles.fault}>
        {isBadName && <Notice tone="bad">A name has only letters from A to Z, digits, hyphens and underscores.</Notice>}
        {isTaken && (
          <Notice tone="bad" title="That name is taken">
            Choose another.{" "}
            <Link to="/spiders/$spider" params={{ spider: name }} search={{}}>
              {name}
            </Link>{" "}
            was left as it is.
          </Notice>
        )}
        {!isTaken && <Failure error={save.error} />}
      </div>
      <Field label="Name">
        <input
          autoCapitalize="none"
          spellCheck={false}
          aria-invalid={isBadName || isTaken}
          aria-describedby={faultId}
          value={typed}
          onChange={(event) => edit({ name: event.target.value })}
        />
      </Field>
      <Field label="First crawl">
        <select value={crawl} onChange={(event) => edit({ crawl: event.target.value })}>
          <option value="trial">Up to {TRIAL_ITEMS} items</option>
          <option value="all">Everything</option>
          <option value="none">Not now</option>
        </select>
      </Field>
      <Button type="submit" variant="primary" isBusy={save.isPending}>
        {crawl === "none" ? "Save" : "Save and crawl"}
      </Button>
    </form>
  );
}
