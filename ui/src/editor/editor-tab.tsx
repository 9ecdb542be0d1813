import { useState } from "react";
import { hasCode } from "../api/client.ts";
import type { Spider } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { Button } from "../design/button.tsx";
import { Confirm } from "../design/dialog.tsx";
import { DocumentTitle, Row, Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure, Loaded } from "../design/states.tsx";
import { UnsavedGuard } from "../design/unsaved-guard.tsx";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";
import { useSettled } from "../text/use-settled.ts";
import { Conflict } from "./conflict.tsx";
import styles from "./editor-tab.module.css";
import { LossOfFile, LossOfRights } from "./loss-of-rights.tsx";
import { Preview } from "./preview.tsx";
import { SavedNotice } from "./saved-notice.tsx";
import { type Check, useCheck } from "./use-check.ts";
import { useSaving } from "./use-saving.ts";
import { type Editing, useSpiderDraft } from "./use-spider-draft.ts";
import { YamlEditor } from "./yaml-editor.tsx";

const PREVIEW_AFTER_MS = 400;
const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** It follows the last text that had no problems. An edit of comments alone is previewed as the stored spider. */
function LivePreview({ editing: { text, draft }, check }: { editing: Editing; check: Check }) {
  const [lastSound, setLastSound] = useState<string>();
  const isSound = !draft || (check.isCurrent && check.result?.valid);
  const wanted = draft && check.result?.saving?.changes_definition ? text : undefined;
  if (isSound && wanted !== lastSound) setLastSound(wanted);
  const previewed = useSettled(lastSound, PREVIEW_AFTER_MS);
  const hasProblems = !isSound && (check.isCurrent || check.error !== null);
  const lag = isSound && previewed === wanted ? undefined : "typing";
  return <Preview text={previewed} lag={hasProblems ? "problems" : lag} />;
}

function Toolbar({ editing, saving }: { editing: Editing; saving: ReturnType<typeof useSaving> }) {
  const [isDiscarding, setDiscarding] = useState(false);
  const { draft, stored, isInConflict } = editing;
  const discard = () => {
    editing.discard();
    setDiscarding(false);
  };
  return (
    <Row>
      <Row className={styles.state}>
        <h2>Version {draft?.base.version ?? stored.version}</h2>
        {draft && <Badge tone="warning">Unsaved changes</Badge>}
      </Row>
      {draft && (
        <Button variant="quiet" onClick={() => setDiscarding(true)}>
          Discard
        </Button>
      )}
      <Button
        variant={draft && !isInConflict ? "primary" : "plain"}
        disabled={!draft || isInConflict}
        isBusy={saving.isBusy}
        onClick={saving.request}
      >
        Save
      </Button>
      {isDiscarding && (
        <Confirm
          title="Discard your changes?"
          action="Discard changes"
          onConfirm={discard}
          onClose={() => setDiscarding(false)}
        >
          The text goes back to version {stored.version}.
        </Confirm>
      )}
    </Row>
  );
}

function Editor({ loaded }: { loaded: Spider }) {
  const editing = useSpiderDraft(loaded);
  const { stored, text, draft } = editing;
  const check = useCheck(useSpiderKey(), text);
  const saving = useSaving(editing, check);
  const { question, saved } = saving;
  const isOperatorsOnly = stored.saved_by === "operator" && !draft && check.isCurrent && !check.result?.valid;
  const saveError = editing.saving.error;
  // A conflict has its own notice, once the other version has been read.
  const isSaveErrorShown = editing.saving.variables?.text === text && !hasCode(saveError, "conflict");
  return (
    <Stack>
      <UnsavedGuard hasEdits={draft !== undefined} onDiscard={editing.discard} />
      {saved?.version === stored.version && !draft && <SavedNotice {...saved} />}
      {draft && editing.isInConflict && <Conflict draft={draft} stored={stored} onResolve={editing.rebase} />}
      {isOperatorsOnly && (
        <Notice title="This spider cannot be saved from here as it is">
          It was set up on the server itself, where more is allowed, and any secret in it reads <code>[hidden]</code>.
          Change it there, or mend what is listed under the text.
        </Notice>
      )}
      <div className={styles.columns}>
        <Stack gap={3}>
          <Toolbar editing={editing} saving={saving} />
          {saving.isRefused && (
            <Notice tone="bad" title="Not saved">
              The reason is under the text.
            </Notice>
          )}
          {isSaveErrorShown && <Failure title="Not saved" error={saveError} />}
          <YamlEditor value={text} onChange={editing.edit} check={check} />
          <small>
            <kbd>{MODIFIER} S</kbd> saves, <kbd>{MODIFIER} F</kbd> finds, <kbd>{MODIFIER} ]</kbd> indents, and{" "}
            <kbd>Tab</kbd> leaves the text.
          </small>
        </Stack>
        <LivePreview editing={editing} check={check} />
      </div>
      {question && (
        <Confirm
          title={question.takes_over ? "Save it with fewer rights?" : "Part it from its file?"}
          action="Save anyway"
          isHarmless
          onConfirm={() => saving.commit(question)}
          onClose={saving.cancel}
        >
          <Stack gap={2}>
            {question.takes_over && <LossOfRights />}
            {question.leaves_file && <LossOfFile isSure />}
          </Stack>
        </Confirm>
      )}
    </Stack>
  );
}

export function EditorTab() {
  const { spider } = useSpiderKey();
  return (
    <>
      <DocumentTitle>{`Editor · ${spider}`}</DocumentTitle>
      <Loaded query={useSpider()}>
        {(loaded) => <Editor key={`${loaded.project} ${loaded.name}`} loaded={loaded} />}
      </Loaded>
    </>
  );
}
