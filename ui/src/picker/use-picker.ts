// The work on one target: pointing, widening, typing and dropping.
import { useRef, useState } from "react";
import type { PickTrial } from "../api/routes.d.ts";
import { keyOf, selectorOf, type Target } from "./target.ts";
import type { AskedPick, Origin, useTrial } from "./use-trial.ts";

const TYPING_PAUSE_MS = 400;

interface Work {
  targetKey: string;
  origin: Origin;
  /** What is in the selector's box, if the user wrote it. No answer changes it. */
  typed?: string;
  /** The number of the element last pointed at. It does not wait for the answer, so that Wider can be pressed twice. */
  element?: number;
  /** The selector of the last answer. */
  answered?: string;
}

const newWork = (target: Target): Work => ({ targetKey: keyOf(target), origin: {} });

export function usePicker(target: Target, { trial, picking }: ReturnType<typeof useTrial>) {
  const [work, setWork] = useState(() => newWork(target));
  if (work.targetKey !== keyOf(target)) setWork(newWork(target));
  const unsent = useRef<{ timer: ReturnType<typeof setTimeout>; send(): void }>(undefined);

  // A removal is known by its selector, which each pick changes.
  const shown = target.purpose === "remove" ? { ...target, name: work.answered ?? target.name } : target;
  const tried = selectorOf(trial.data, shown);

  function forgetUnsent(): void {
    clearTimeout(unsent.current?.timer);
    unsent.current = undefined;
  }

  function send(pick: AskedPick, origin: Origin): void {
    forgetUnsent();
    function withAnswer(now: Work, { picked }: PickTrial): Work {
      if (now.origin !== origin) return now;
      const element = now.element === pick.element ? (picked?.element ?? undefined) : now.element;
      return { ...now, element, answered: picked?.selector ?? undefined };
    }
    const onPicked = (answer: PickTrial) => setWork((now) => withAnswer(now, answer));
    picking.mutate({ pick, origin, onPicked });
  }

  function point(element: number, from: Work): void {
    setWork({ ...from, element, typed: undefined });
    send({ ...target, element }, from.origin);
  }

  function type(typed: string): void {
    setWork({ ...work, typed, element: undefined });
    forgetUnsent();
    if (typed.trim() === "") return;
    const sendTyped = () => send({ ...target, selector: typed }, work.origin);
    unsent.current = { timer: setTimeout(sendTyped, TYPING_PAUSE_MS), send: sendTyped };
  }

  function drop(): void {
    setWork(newWork(target));
    send({ ...shown, drop: true }, {});
  }

  const addsRemovals = target.purpose === "remove" && target.name === undefined;
  const isOwnPick = picking.variables?.origin === work.origin || picking.variables?.pick.drop;
  const error = isOwnPick ? picking.error : null;
  return {
    /** The entry of the list that is being worked on. */
    listed: addsRemovals ? target : shown,
    tried,
    text: work.typed ?? tried?.selector ?? "",
    /** The number of the element that the selector was made for, or else of its first match. */
    element: work.element ?? tried?.elements[0],
    isBusy: picking.isPending,
    error,
    /** The box shows a selector that the draft does not have. */
    isUnapplied: Boolean(work.typed?.trim()) && work.typed?.trim() !== tried?.selector,
    pick: (element: number) => point(element, addsRemovals ? newWork(target) : work),
    /** In the place of the last pick. */
    repick: (element: number) => point(element, work),
    type,
    sendTyped: () => unsent.current?.send(),
    drop,
    restart() {
      forgetUnsent();
      picking.reset();
      setWork(newWork(target));
    },
  };
}

export type Picker = ReturnType<typeof usePicker>;
