// Saves the draft, or discards it.
import { useState } from "react";
import { hasCode } from "../api/client.ts";
import { useChange } from "../api/hooks.ts";
import type { PickTrial, Spider } from "../api/routes.d.ts";
import { Button } from "../design/button.tsx";
import { Confirm } from "../design/dialog.tsx";
import { Row, Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure } from "../design/states.tsx";
import { useSpiderKey } from "../spider/use-spider.ts";
import styles from "./picker.module.css";

interface SaveBarProps {
  spider: Spider;
  hasDraft: boolean;
  /** Undefined while the draft has not been tried, or the selector's box holds something else. */
  trial: PickTrial | undefined;
  onConflict(): void;
  onSaved(version: number): void;
  onDiscard(): void;
}

export function SaveBar({ spider, hasDraft, trial, onConflict, onSaved, onDiscard }: SaveBarProps) {
  const spiderKey = useSpiderKey();
  const saving = useChange("PUT /spiders/{spider}");
  const [asking, setAsking] = useState<"discard" | "take over">();
  const hadConflict = hasCode(saving.error, "conflict");
  function save(): void {
    if (!trial) return;
    const { definition, base_version } = trial;
    setAsking(undefined);
    saving.mutate(
      { ...spiderKey, definition, base_version },
      { onSuccess: ({ version }) => onSaved(version), onError: (error) => hasCode(error, "conflict") && onConflict() },
    );
  }
  function discard(): void {
    setAsking(undefined);
    saving.reset();
    onDiscard();
  }
  return (
    <Stack gap={2} className={styles.saving}>
      {hadConflict && trial && trial.base_version !== saving.variables?.base_version && (
        <Notice tone="warning" title="Not saved yet">
          Version {trial.base_version} was saved while you picked. Your picks now lie on top of it: check the values,
          and save again.
        </Notice>
      )}
      {!hadConflict && <Failure error={saving.error} title="Not saved" />}
      <Row>
        <small className={styles.spacer}>{hasDraft ? "Your picks are not saved yet" : "No unsaved picks"}</small>
        <Button variant="quiet" disabled={!hasDraft} onClick={() => setAsking("discard")}>
          Discard
        </Button>
        <Button
          variant="primary"
          disabled={!hasDraft || !trial}
          isBusy={saving.isPending}
          onClick={spider.saved_by === "operator" ? () => setAsking("take over") : save}
        >
          Save
        </Button>
      </Row>
      {asking === "discard" && (
        <Confirm
          title="Discard your picks?"
          action="Discard picks"
          onConfirm={discard}
          onClose={() => setAsking(undefined)}
        >
          The spider stays as it was last saved.
        </Confirm>
      )}
      {asking === "take over" && (
        <Confirm
          title="Save it from here?"
          action="Save"
          isHarmless
          onConfirm={save}
          onClose={() => setAsking(undefined)}
        >
          This spider was imported on the server. Once it is saved here, it no longer follows its file, and cannot use
          its project's settings, saved logins or proxies.
        </Confirm>
      )}
    </Stack>
  );
}
