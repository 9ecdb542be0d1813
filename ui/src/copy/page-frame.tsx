// A copy of a page in a frame, in which nothing runs, loads or navigates.
import { type ReactNode, useLayoutEffect, useState } from "react";
import { addressOf, hasCode } from "../api/client.ts";
import { Choice } from "../design/fields.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure, Loading } from "../design/states.tsx";
import { Time } from "../design/time.tsx";
import { NUMBER_ATTRIBUTE } from "./elements.ts";
import styles from "./page-frame.module.css";
import { makePlain } from "./plain.ts";
import type { CopyQuery } from "./use-copy.ts";

export type Look = "site" | "plain";
type Copy = NonNullable<CopyQuery["data"]>;

const LOOKS: { value: Look; label: string }[] = [
  { value: "site", label: "Site's styles" },
  { value: "plain", label: "Plain" },
];

interface PageFrameProps {
  copy: CopyQuery;
  /** The frame's name, for a screen reader. */
  title: string;
  /** Called once for each copy. A change of look keeps the document, and moves its elements. */
  onLoad?(document: Document): void;
  /** For the bar above the page. */
  tools?: ReactNode;
  /** A line for below the page, beside the server's notes. */
  remark?: ReactNode;
  /** Only for a parent that changes the look itself. */
  look?: Look;
  onLook?(look: Look): void;
}

/** A page that has none of its sheets is easier to read without the rest of its styles too. */
export const firstLookOf = ({ styles: { total, missing } }: Copy): Look =>
  total > 0 && missing === total ? "plain" : "site";

/** Most pages lack an image or one sheet of many, which is said only below them. */
function isWarning({ code }: Copy["notes"][number], copy: Copy): boolean {
  return code === "missing_styles" ? firstLookOf(copy) === "plain" : code !== "missing_images";
}

function ShownCopy({ shown, copy, title, onLoad, tools, remark, ...control }: PageFrameProps & { shown: Copy }) {
  const [ownLook, setOwnLook] = useState(firstLookOf(shown));
  const { look = ownLook, onLook = setOwnLook } = control;
  // Null if the frame was given an error, as for a copy that has expired.
  const [loaded, setLoaded] = useState<Document | null>();
  useLayoutEffect(() => (loaded && look === "plain" ? makePlain(loaded) : undefined), [loaded, look]);

  function handleLoad({ contentDocument: page }: HTMLIFrameElement) {
    const isCopy = page?.documentElement.hasAttribute(NUMBER_ATTRIBUTE);
    setLoaded(isCopy ? page : null);
    if (page && isCopy) onLoad?.(page);
  }

  if (loaded === null) {
    const error = { message: "It has expired, or the server did not answer." };
    return <Failure title="The copy of the page could not be loaded" error={error} retry={copy.refetch} />;
  }
  const warnings = shown.notes.filter((note) => isWarning(note, shown));
  return (
    <>
      {warnings.length > 0 && (
        <Notice tone="warning">
          {warnings.map(({ code, message }) => (
            <p key={code}>{message}</p>
          ))}
        </Notice>
      )}
      <div className={styles.window}>
        <div className={styles.bar}>
          {tools}
          <Choice label="Look of the page" value={look} options={LOOKS} onChange={onLook} />
        </div>
        <div className={styles.paper} aria-busy={!loaded}>
          <iframe
            title={title}
            sandbox="allow-same-origin"
            src={addressOf("GET /copies/{copy}/html", { copy: shown.id })}
            onLoad={({ currentTarget }) => handleLoad(currentTarget)}
          />
        </div>
        <p className={styles.foot}>
          {shown.kept ? "Kept from the crawl" : "Fetched"} <Time at={shown.fetched_at} />
          {shown.rendered && ", after its scripts had run"}. {remark}{" "}
          {shown.notes.flatMap((note) => (isWarning(note, shown) ? [] : note.message)).join(" ")}
        </p>
      </div>
    </>
  );
}

function Content(props: PageFrameProps) {
  const { data, error, isFetching, refetch } = props.copy;
  if (isFetching || !(data || error)) return <Loading>Getting the page with its styles and images…</Loading>;
  if (hasCode(error, "not_html")) return <Notice>{error.message}</Notice>;
  if (error || !data) return <Failure title="The page cannot be shown" error={error} retry={refetch} />;
  return <ShownCopy key={data.id} shown={data} {...props} />;
}

/** It fills its parent's height. */
export function PageFrame(props: PageFrameProps) {
  return (
    <div className={styles.frame}>
      <Content {...props} />
    </div>
  );
}
