// The copy of the page, on which the pointer or the keyboard chooses an element.
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import { NUMBER_ATTRIBUTE, numberOf } from "../copy/elements.ts";
import { PageFrame } from "../copy/page-frame.tsx";
import type { CopyQuery } from "../copy/use-copy.ts";
import { addOutlineStyles, mark } from "./outlines.ts";
import styles from "./picker.module.css";
import { childrenOf, describe, parentOf, pickableAt, siblingOf } from "./tree.ts";

const LINE_PX = 20;
const MOVES: Record<string, { to(from: Element): Element | undefined; atEnd: string }> = {
  ArrowLeft: { to: parentOf, atEnd: "Nothing is around" },
  ArrowRight: { to: (from) => childrenOf(from)[0], atEnd: "Nothing is inside" },
  ArrowUp: { to: (from) => siblingOf(from, -1), atEnd: "Nothing is before" },
  ArrowDown: { to: (from) => siblingOf(from, 1), atEnd: "Nothing is after" },
};

interface PickSurfaceProps {
  copy: CopyQuery;
  /** The copy's, once it has loaded. */
  document: Document | undefined;
  onLoad(document: Document): void;
  /** The numbers of the elements to mark. */
  matched: number[] | undefined;
  removed: number[] | undefined;
  /** Where the keyboard starts from. */
  picked: Element | undefined;
  onPick(number: number): void;
}

function useMarks(kind: "matched" | "removed", document: Document | undefined, numbers: number[] | undefined): void {
  useEffect(() => {
    const wanted = new Set(numbers);
    const all = wanted.size > 0 ? (document?.querySelectorAll(`[${NUMBER_ATTRIBUTE}]`) ?? []) : [];
    return mark(
      kind,
      [...all].filter((element) => wanted.has(Number(element.getAttribute(NUMBER_ATTRIBUTE)))),
    );
  }, [kind, document, numbers]);
}

/** Only the copy scrolls, and only if the element is out of sight. */
function reveal(element: Element): void {
  const view = element.ownerDocument.defaultView;
  const { top, bottom } = element.getBoundingClientRect();
  if (view && (bottom < 0 || top > view.innerHeight - LINE_PX)) view.scrollBy({ top: top - view.innerHeight / 3 });
}

export function PickSurface({ copy, document, onLoad, matched, removed, picked, onPick }: PickSurfaceProps) {
  const surface = useRef<HTMLDivElement>(null);
  const helpId = useId();
  const [cursor, setCursor] = useState<{ element: Element; atEnd?: string; isByKey?: boolean }>();
  const current = cursor?.element.ownerDocument === document ? cursor : undefined;
  useMarks("matched", document, matched);
  useMarks("removed", document, removed);
  useEffect(() => mark(current?.isByKey ? "current" : "pointed", [current?.element]), [current]);
  const follow = useEffectEvent((element: Element | undefined) => {
    // The user may have moved on with the keys while the server answered.
    if (current?.isByKey && surface.current?.matches(":focus")) return;
    setCursor(element && { element });
    if (element) reveal(element);
  });
  useEffect(() => follow(picked), [picked]);

  function pick(element: Element | undefined): void {
    const number = element && numberOf(element);
    if (!element || number === undefined) return;
    setCursor({ element });
    onPick(number);
  }
  const pickClicked = useEffectEvent(pick);

  useEffect(() => {
    if (!document) return;
    const listening = new AbortController();
    let unhover = () => {};
    const on = (type: string, handle: (element: Element | undefined, event: Event) => void) => {
      const listener = (event: Event) => handle(pickableAt(event.target as Element), event);
      document.documentElement.addEventListener(type, listener, { signal: listening.signal });
    };
    addOutlineStyles(document);
    document.defaultView?.frameElement?.setAttribute("tabindex", "-1");
    on("mouseover", (element) => {
      unhover();
      unhover = mark("hovered", [element]);
    });
    on("mouseleave", () => unhover());
    // The keys must go on reaching this page, and not the frame.
    on("mousedown", (_element, event) => {
      event.preventDefault();
      surface.current?.focus({ preventScroll: true });
    });
    on("click", (element, event) => {
      event.preventDefault();
      pickClicked(element);
    });
    return () => listening.abort();
  }, [document]);

  const start = () => document && pickableAt(document.querySelector("h1") ?? document.body);

  function moveTo(element: Element | undefined, atEnd?: string): void {
    if (!element) return;
    setCursor({ element, atEnd, isByKey: true });
    reveal(element);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = MOVES[event.key];
    const isOurs = event.target === surface.current && !event.altKey && (move || event.key === "Enter");
    if (!isOurs) return;
    event.preventDefault();
    const next = current && move?.to(current.element);
    if (!current) moveTo(start());
    else if (move) moveTo(next ?? current.element, next ? undefined : move.atEnd);
    else pick(current.element);
  }

  const described = current && describe(current.element);
  return (
    <div className={styles.stage}>
      <div
        ref={surface}
        className={styles.surface}
        role="application"
        aria-label="The page to pick from"
        aria-describedby={helpId}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys and Enter.
        tabIndex={0}
        onKeyDown={onKeyDown}
        onKeyUp={({ key, target }) =>
          key === "Tab" && target === surface.current && moveTo(current?.element ?? start())
        }
      >
        <PageFrame copy={copy} title="A copy of the page" onLoad={onLoad} />
      </div>
      <div className={styles.status}>
        <small role="status" aria-label="Current element">
          {described && (
            <>
              {current.atEnd} <code>{described.name}</code> <bdi>{described.text}</bdi>
            </>
          )}
        </small>
        <small id={helpId}>
          <kbd>←</kbd> parent <kbd>→</kbd> child <kbd>↑</kbd> <kbd>↓</kbd> siblings <kbd>Enter</kbd> picks
        </small>
      </div>
    </div>
  );
}
