// The steps from the Save button, or its key, to a new version.
import { useEffect, useEffectEvent, useState } from "react";
import type { OutputOf } from "../api/client.ts";
import type { Check } from "./use-check.ts";
import type { Editing } from "./use-spider-draft.ts";

type Effects = NonNullable<OutputOf<"POST /spiders/{spider}/check">["saving"]>;

function useSaveKey(onPress: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isSaveKey = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "s";
    if (!isSaveKey) return;
    event.preventDefault();
    if (!document.querySelector("dialog[open]")) onPress();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

/** A save waits for the check of its own text, which says whether it must be asked about first. */
export function useSaving(editing: Editing, check: Check) {
  const [isWanted, setWanted] = useState(false);
  const [refusal, setRefusal] = useState<{ text: string }>();
  const [question, setQuestion] = useState<Effects>();
  const [saved, setSaved] = useState<{ version: number; changesDefinition: boolean }>();

  function commit(effects: Effects | undefined): void {
    setQuestion(undefined);
    editing.save((version) => setSaved({ version, changesDefinition: effects?.changes_definition ?? true }));
  }

  const proceed = useEffectEvent(() => {
    setWanted(false);
    const effects = check.result?.saving;
    if (!check.isCurrent || !check.result?.valid) setRefusal({ text: editing.text });
    else if (effects?.takes_over || effects?.leaves_file) setQuestion(effects);
    else commit(effects);
  });
  const isChecked = check.isCurrent || check.error !== null;
  useEffect(() => {
    if (isWanted && isChecked) proceed();
  }, [isWanted, isChecked]);

  const isBusy = isWanted || editing.saving.isPending;
  function request(): void {
    if (!editing.draft || editing.isInConflict || isBusy) return;
    setRefusal(undefined);
    setWanted(true);
  }
  useSaveKey(request);

  const cancel = () => setQuestion(undefined);
  return { isBusy, isRefused: refusal?.text === editing.text, question, saved, request, commit, cancel };
}
