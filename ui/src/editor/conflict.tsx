import { useMemo, useState } from "react";
import type { Spider } from "../api/routes.d.ts";
import { Button } from "../design/button.tsx";
import { LineDiff } from "../design/diff.tsx";
import { Choice } from "../design/fields.tsx";
import { Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { merged } from "./merge.ts";
import type { Draft } from "./use-spider-draft.ts";

const SIDES = [
  { value: "theirs", label: "Their changes" },
  { value: "mine", label: "Your changes" },
  { value: "between", label: "From theirs to yours" },
];

interface ConflictProps {
  draft: Draft;
  stored: Spider;
  onResolve(text: string): void;
}

/** Another version was saved after the draft was begun. Resolving it saves nothing yet. */
export function Conflict({ draft, stored, onResolve }: ConflictProps) {
  const [side, setSide] = useState("theirs");
  const base = draft.base.text;
  const mine = draft.text;
  const theirs = stored.text;
  const both = useMemo(() => merged({ base, mine, theirs }), [base, mine, theirs]);
  const actions = (
    <>
      <Button onClick={() => onResolve(mine)}>Keep only mine</Button>
      {both !== undefined && (
        <Button variant="primary" onClick={() => onResolve(both)}>
          Keep both
        </Button>
      )}
    </>
  );
  return (
    <Stack gap={3}>
      <Notice tone="warning" title={`Version ${stored.version} was saved while you were editing`} actions={actions}>
        Your text is not saved yet, and theirs stays under Versions whatever you choose.{" "}
        {both === undefined && "The changes are too close to be joined, so copy what you need of theirs into yours."}
      </Notice>
      <Choice label="Difference" value={side} options={SIDES} onChange={(chosen) => setSide(chosen)} />
      <LineDiff before={side === "between" ? theirs : base} after={side === "theirs" ? theirs : mine} />
    </Stack>
  );
}
