// What a view shows in place of its data: that it is loading, that there is none, or why it failed.
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError, type Problem } from "../api/client.ts";
import { Button } from "./button.tsx";
import { Row } from "./layout.tsx";
import { Notice } from "./notice.tsx";
import { Spinner } from "./spinner.tsx";
import styles from "./states.module.css";

export function Loading({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <div className={styles.loading} role="status" aria-busy="true">
      <Spinner />
      {children}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** Why there is nothing, and what to do. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Icon, title, children, actions }: EmptyProps) {
  return (
    <div className={styles.empty}>
      <Icon />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <Row>{actions}</Row>}
    </div>
  );
}

const asSentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

function ProblemLine({ problem: { key, problem, fix } }: { problem: Problem }) {
  return (
    <p>
      {key && <code>{key}: </code>}
      {asSentence(problem)} {fix}
    </p>
  );
}

interface FailureProps {
  /** Nothing is shown without one. */
  error: { message: string; problems?: Problem[] } | null | undefined;
  title?: string;
  retry?: () => unknown;
}

export function Failure({ error, title, retry }: FailureProps) {
  if (!error) return null;
  const { message, problems = [] } = error;
  const mayPass = !(error instanceof ApiError && ["config", "not_found"].includes(error.code));
  const actions = retry && mayPass && <Button onClick={() => retry()}>Try again</Button>;
  return (
    <Notice tone="bad" title={title} actions={actions}>
      {problems.length === 0 && message}
      {problems.map((problem) => (
        <ProblemLine key={`${problem.key} ${problem.problem}`} problem={problem} />
      ))}
    </Notice>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch(): unknown };
  children(data: Data): ReactNode;
}

/** Shows a read's data once it is there. If a later reading fails, the data stays, under the reason. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>) {
  if (data === undefined && !error) return <Loading />;
  return (
    <>
      <Failure error={error} retry={refetch} />
      {data !== undefined && children(data)}
    </>
  );
}

interface MoreProps {
  list: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage(): unknown };
}

/** The button under a list that has more pages. */
export function ShowMore({ list }: MoreProps) {
  if (!list.hasNextPage) return null;
  return (
    <Button className={styles.more} isBusy={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
      Show more
    </Button>
  );
}
