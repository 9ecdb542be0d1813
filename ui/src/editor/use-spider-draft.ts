// The text in the editor: the stored one, or a draft with the version that it was made from.
import { useRef } from "react";
import { refreshReads, useChange } from "../api/hooks.ts";
import { queryClient } from "../api/query-client.ts";
import type { Spider } from "../api/routes.d.ts";
import { useDraft } from "../design/use-draft.ts";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";

export interface Draft {
  text: string;
  base: Pick<Spider, "version" | "text">;
}

export function useSpiderDraft(loaded: Spider) {
  const key = useSpiderKey();
  // Reading it here gives a saved version in the same rendering as the end of its draft.
  const stored = useSpider().data ?? loaded;
  const [kept, keep] = useDraft<Draft>(`editor ${stored.project} ${stored.name}`);
  const draft = kept?.text === stored.text ? undefined : kept;
  const text = draft?.text ?? stored.text;
  const latestText = useRef(text);
  latestText.current = text;
  const saving = useChange("PUT /spiders/{spider}");

  /** Undoing every edit leaves no draft. */
  function editFrom({ version, text: baseText }: Draft["base"], edited: string): void {
    keep(edited === baseText ? undefined : { text: edited, base: { version, text: baseText } });
  }

  function save(onSaved: (version: number) => void): void {
    if (!draft) return;
    const input = { ...key, text, base_version: draft.base.version };
    saving.mutate(input, {
      onSuccess({ change, version }) {
        // Someone else has saved this definition with other comments, which shows as a conflict once it is read.
        if (change === "unchanged" && version !== draft.base.version) return;
        queryClient.setQueryData(["GET /spiders/{spider}", key], { ...stored, version, text });
        // What was typed while the save was under way is the next draft.
        editFrom({ version, text }, latestText.current);
        onSaved(version);
      },
    });
  }

  return {
    stored,
    text,
    draft,
    isInConflict: draft !== undefined && draft.base.version !== stored.version && !saving.isPending,
    saving,
    save,
    edit: (edited: string) => editFrom(draft?.base ?? stored, edited),
    /** Goes on with this text as an edit of the version that is stored now. */
    rebase(edited: string) {
      editFrom(stored, edited);
      // What a save would do to the spider's rights was worked out for the earlier version.
      refreshReads();
    },
    discard: () => keep(undefined),
  };
}

export type Editing = ReturnType<typeof useSpiderDraft>;
