// Everything that can be picked, each with its selector and how that fares.
import { Plus } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { PickTrial, TriedSelector } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { Button } from "../design/button.tsx";
import styles from "./picker.module.css";
import { hasRows, isAutomatic, keyOf, labelOf, selectorOf, type Target } from "./target.ts";

function Standing({ tried: { purpose, findings, changed } }: { tried: TriedSelector }) {
  // A page need not have what is removed from others.
  const isRemoval = purpose === "remove";
  if (findings.every(({ matches }) => matches === 0))
    return <Badge tone={isRemoval ? "neutral" : "bad"}>No match</Badge>;
  if (!isRemoval && findings.some(({ missed }) => missed > 0)) return <Badge tone="warning">Misses</Badge>;
  if (findings.some(({ repeated }) => repeated > 0)) return <Badge tone="warning">Several</Badge>;
  return changed && <Badge tone="info">Unsaved</Badge>;
}

function blankOf(target: Target, trial: PickTrial): string {
  if (target.purpose === "field") return isAutomatic(target, trial) ? "Found automatically" : "No selector";
  return target.purpose === "rows" ? "An item for each row of a list" : "Something to leave out";
}

function targetsOf(trial: PickTrial, chosen: Target): Target[] {
  const names = new Set([...trial.fields, ...(chosen.purpose === "field" && chosen.name ? [chosen.name] : [])]);
  const fields = [...names].map((name): Target => ({ purpose: "field", name }));
  const rows: Target = { purpose: "rows" };
  const removals = trial.selectors.filter(({ purpose }) => purpose === "remove");
  return [...(hasRows(trial) ? [rows, ...fields] : [...fields, rows]), ...removals, { purpose: "remove" }];
}

interface TargetListProps {
  trial: PickTrial;
  chosen: Target;
  onChoose(target: Target): void;
}

export function TargetList({ trial, chosen, onChoose }: TargetListProps) {
  const [name, setName] = useState("");
  function addField(event: FormEvent): void {
    event.preventDefault();
    onChoose({ purpose: "field", name: name.trim().replace(/\s+/g, "_") });
    setName("");
  }
  return (
    <div className={styles.targets}>
      <ul aria-label="What to pick">
        {targetsOf(trial, chosen).map((target) => {
          const tried = selectorOf(trial, target);
          const key = keyOf(target);
          return (
            <li key={key}>
              <button type="button" aria-pressed={key === keyOf(chosen)} onClick={() => onChoose(target)}>
                <bdi>{labelOf(target, trial)}</bdi>{" "}
                {tried ? <code>{tried.selector}</code> : <small>{blankOf(target, trial)}</small>}{" "}
                {tried && <Standing tried={tried} />}
              </button>
            </li>
          );
        })}
      </ul>
      <form onSubmit={addField}>
        <input
          aria-label="A new field's name"
          placeholder="Another field, such as price"
          required
          pattern=".*\S.*"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <Button type="submit" icon={Plus}>
          Add
        </Button>
      </form>
    </div>
  );
}
