// What the server's check found in a spider's text, as a list.
import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { Problem } from "../api/client.ts";
import { Spinner } from "../design/spinner.tsx";
import { Failure } from "../design/states.tsx";
import { toneClass } from "../design/tone.ts";
import type { Check } from "./use-check.ts";
import styles from "./yaml-editor.module.css";

export interface Finding extends Problem {
  severity: "error" | "warning";
}

const MAX_LISTED = 100;

export function findingsOf(result: Check["result"]): Finding[] {
  const problems = result?.problems.map((one): Finding => ({ ...one, severity: "error" })) ?? [];
  const warnings = result?.warnings.map((one): Finding => ({ ...one, severity: "warning" })) ?? [];
  return [...problems, ...warnings].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

/** The key of a fault in the syntax only repeats its line. */
export function sentenceOf({ file, key, line, column, problem, fix }: Problem): string {
  const place = [file, key === `line ${line}, column ${column}` ? undefined : key];
  const fault = [...place, problem].filter(Boolean).join(": ");
  return fix ? `${fault}. ${fix}` : fault;
}

function FindingLine({ finding, onGoTo }: { finding: Finding; onGoTo(finding: Finding): void }) {
  const isError = finding.severity === "error";
  const Icon = isError ? CircleAlert : TriangleAlert;
  return (
    <li className={toneClass(isError ? "bad" : "warning")}>
      <button type="button" className={styles.finding} onClick={() => onGoTo(finding)}>
        <Icon role="img" aria-label={isError ? "Problem" : "Warning"} />
        {finding.line && <span className={styles.line}>Line {finding.line}</span>}
        <span>{sentenceOf(finding)}</span>
      </button>
    </li>
  );
}

export function Findings({ check, onGoTo }: { check: Check; onGoTo(finding: Finding): void }) {
  const findings = findingsOf(check.result);
  if (check.error) return <Failure title="The text could not be checked" error={check.error} />;
  if (findings.length === 0) {
    return (
      <p className={`${styles.finding} ${toneClass("good")}`}>
        {check.isCurrent ? <CircleCheck /> : <Spinner />}
        {check.isCurrent ? "No problems found" : "Checking…"}
      </p>
    );
  }
  return (
    <ul className={styles.findings} aria-label="Problems and warnings">
      {findings.slice(0, MAX_LISTED).map((finding) => (
        <FindingLine key={`${finding.line} ${sentenceOf(finding)}`} finding={finding} onGoTo={onGoTo} />
      ))}
      {findings.length > MAX_LISTED && <li className={styles.finding}>And {findings.length - MAX_LISTED} more.</li>}
    </ul>
  );
}
