import { Maximize2, Minimize2, Trash2 } from "lucide-react";
import { useId, useRef } from "react";
import type { PickTrial } from "../api/routes.d.ts";
import { numberOf } from "../copy/elements.ts";
import { Button } from "../design/button.tsx";
import { Stack } from "../design/layout.tsx";
import { Spinner } from "../design/spinner.tsx";
import { Failure } from "../design/states.tsx";
import styles from "./picker.module.css";
import { hasRows, labelOf, type Target } from "./target.ts";
import { narrowerThan, parentOf } from "./tree.ts";
import type { Picker } from "./use-picker.ts";

function invitationOf({ purpose }: Target, trial: PickTrial): string {
  if (purpose === "rows") return "Click one row, or type CSS or XPath";
  if (purpose === "remove") return "Click what to leave out, or type CSS or XPath";
  return `Click it ${hasRows(trial) ? "in any row" : "on the page"}, or type CSS or XPath`;
}

interface SelectorEditorProps {
  trial: PickTrial;
  target: Target;
  picker: Picker;
  /** The copy's element that the selector is for. */
  element: Element | undefined;
}

export function SelectorEditor({ trial, target, picker, element }: SelectorEditorProps) {
  const boxId = useId();
  // Narrowing goes back the way that widening came.
  const innermost = useRef<Element>(undefined);
  function moveTo(other: Element | undefined): void {
    if (!element?.contains(innermost.current ?? null)) innermost.current = element;
    const number = other && numberOf(other);
    if (number !== undefined) picker.repick(number);
  }
  return (
    <Stack gap={1}>
      <div className={styles.tools}>
        <label htmlFor={boxId}>{labelOf(target, trial)} selector</label>
        <span className={styles.spacer} aria-busy={picker.isBusy}>
          {picker.isBusy && <Spinner />}
        </span>
        <Button
          variant="quiet"
          icon={Maximize2}
          disabled={!element}
          onClick={() => moveTo(element && parentOf(element))}
        >
          Wider
        </Button>
        <Button
          variant="quiet"
          icon={Minimize2}
          disabled={!element}
          onClick={() => moveTo(element && narrowerThan(element, innermost.current))}
        >
          Narrower
        </Button>
        <Button
          variant="quiet"
          icon={Trash2}
          label="Delete this selector"
          disabled={!picker.tried}
          onClick={picker.drop}
        />
      </div>
      <input
        id={boxId}
        className={styles.selector}
        dir="ltr"
        spellCheck={false}
        autoComplete="off"
        placeholder={invitationOf(target, trial)}
        aria-invalid={picker.isUnapplied && picker.error !== null}
        value={picker.text}
        onChange={(event) => picker.type(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && picker.sendTyped()}
        onBlur={picker.sendTyped}
      />
      <Failure error={picker.error} />
    </Stack>
  );
}
