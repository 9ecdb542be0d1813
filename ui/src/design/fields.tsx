// The parts of forms and filters.
import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useSettled } from "../text/use-settled.ts";
import styles from "./fields.module.css";

/** Its child is one plain `input`, `select` or `textarea`. */
export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }) {
  return (
    <div className={styles.field}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the child is the control. */}
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Checkbox({ children, ...input }: ComponentProps<"input">) {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" {...input} />
      <span>{children}</span>
    </label>
  );
}

interface SearchBoxProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  label: string;
  value: string | undefined;
  /** Called once typing has paused. An empty box gives undefined. */
  onChange(value: string | undefined): void;
}

/** For a value that lives in the address. */
export function SearchBox({ label, value = "", onChange, ...input }: SearchBoxProps) {
  const [typed, setTyped] = useState(value);
  const settled = useSettled(typed);
  const reported = useRef(value);
  const report = useEffectEvent((text: string) => {
    if (text === value) return;
    reported.current = text;
    onChange(text || undefined);
  });
  useEffect(() => report(settled), [settled]);
  // Back changes the value too. Our own report coming back must not undo what has been typed since.
  useEffect(() => {
    if (value !== reported.current) setTyped(value);
    reported.current = value;
  }, [value]);
  return (
    <div className={styles.search}>
      <Search />
      <input
        type="search"
        dir="auto"
        aria-label={label}
        placeholder={label}
        {...input}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </div>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: ReactNode }[];
  onChange(value: Value): void;
}

/** One of a few, all in view: a filter or a mode. */
export function Choice<Value extends string | undefined>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <fieldset className={styles.choice} aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value ?? ""}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
