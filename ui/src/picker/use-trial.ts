// The draft of a spider, and what it gives on the copy's page and on others.
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { call, hasCode, type InputOf } from "../api/client.ts";
import { useRead } from "../api/hooks.ts";
import { queryClient } from "../api/query-client.ts";
import type { PickTrial } from "../api/routes.d.ts";
import type { CopyQuery } from "../copy/use-copy.ts";
import { useSpiderKey } from "../spider/use-spider.ts";

const ROUTE = "POST /spiders/{spider}/picks";

export type Draft = Pick<PickTrial, "definition" | "base_version">;
export type AskedPick = NonNullable<InputOf<typeof ROUTE>["pick"]>;

/** Picks that share one take each other's place, since each is added to the draft as it was before the first. */
export interface Origin {
  start?: { draft: Draft | undefined };
}

export interface Drafting {
  /** The spider's current one. */
  version: number;
  draft: Draft | undefined;
  keepDraft(draft: Draft | undefined): void;
}

export function useTrial(copy: CopyQuery, fresh: boolean, { version, draft, keepDraft }: Drafting) {
  const spiderKey = useSpiderKey();
  const inputFor = (copyId: string, from: Draft | undefined) => ({
    ...spiderKey,
    copy: copyId,
    fresh,
    ...(from ?? { base_version: version }),
  });
  const trial = useRead(ROUTE, copy.data && inputFor(copy.data.id, draft), { isCostly: true, keepsLast: true });

  // A pick that has waited for another must start from that one's draft, before React has drawn it.
  const latest = useRef(draft);
  useEffect(() => {
    latest.current = draft;
  }, [draft]);
  const picking = useMutation({
    scope: { id: ROUTE },
    async mutationFn({ pick, origin }: { pick: AskedPick; origin: Origin; onPicked(answer: PickTrial): void }) {
      const copyId = copy.data?.id ?? "";
      origin.start ??= { draft: latest.current };
      const answer = await call(ROUTE, { ...inputFor(copyId, origin.start.draft), pick });
      const { definition, base_version, changed } = answer;
      latest.current = changed ? { definition, base_version } : undefined;
      queryClient.setQueryData([ROUTE, inputFor(copyId, latest.current)], answer);
      keepDraft(latest.current);
      return answer;
    },
    onSuccess: (answer, { onPicked }) => onPicked(answer),
  });

  const hasExpired = hasCode(trial.error, "copy_expired") || hasCode(picking.error, "copy_expired");
  const { refetch } = copy;
  useEffect(() => {
    if (hasExpired) refetch();
  }, [hasExpired, refetch]);
  return { trial, picking };
}
