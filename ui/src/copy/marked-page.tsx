// A page with what the spider keeps of it, and what it leaves out, marked in place.
import { ChevronDown, ChevronUp, FileX } from "lucide-react";
import { useEffect, useState } from "react";
import { hasCode } from "../api/client.ts";
import { Button } from "../design/button.tsx";
import { Row } from "../design/layout.tsx";
import { Empty } from "../design/states.tsx";
import { counted } from "../text/format.ts";
import styles from "./legend.module.css";
import { Legend } from "./legend.tsx";
import { hasHiddenText, hasKeptElements, ownRowOf, type Passage, pointAt, scrollTo, showMarks } from "./marks.ts";
import { firstLookOf, type Look, PageFrame } from "./page-frame.tsx";
import { type CopyInput, useCopy } from "./use-copy.ts";

/** A stored `item`; or a `url`, with the `definition` or `text` to try if it is not the stored spider's. */
type MarkedPageProps = Omit<CopyInput, "marks">;

const isLeftOut = ({ fate }: Passage) => fate === "lost" || fate === "dropped";

interface StepsProps {
  passages: Passage[];
  current: Passage | undefined;
  onGo(passage: Passage | undefined): void;
}

/** Goes to the first kept text, and round the passages that are left out. */
function Steps({ passages, current, onGo }: StepsProps) {
  const firstKept = passages.find(({ fate, marks }) => fate === "kept" && marks.some((mark) => mark.textContent));
  const leftOut = passages.filter(isLeftOut);
  const at = current ? passages.indexOf(current) : -1;
  const next = passages.slice(at + 1).find(isLeftOut) ?? leftOut[0];
  const previous = passages.slice(0, Math.max(at, 0)).findLast(isLeftOut) ?? leftOut.at(-1);
  const place = current ? leftOut.indexOf(current) + 1 : 0;
  return (
    <Row gap={1}>
      <Button disabled={!firstKept} onClick={() => onGo(firstKept)}>
        First kept
      </Button>
      <Button icon={ChevronDown} disabled={!next} onClick={() => onGo(next)}>
        Next left out
      </Button>
      <Button icon={ChevronUp} label="Previous left out" disabled={!previous} onClick={() => onGo(previous)} />
      <span className={styles.place} role="status">
        {place > 0 && `Passage ${place} of ${leftOut.length}`}
      </span>
    </Row>
  );
}

function MarkedCopy({ fresh: asksFresh, ...input }: MarkedPageProps) {
  const [fresh, setFresh] = useState(asksFresh);
  const copy = useCopy({ ...input, fresh, marks: true });
  const [passages, setPassages] = useState<Passage[]>([]);
  const [hidden, setHidden] = useState<Passage[]>([]);
  // An object, so that going to the same passage again scrolls to it again.
  const [current, setCurrent] = useState<{ passage: Passage }>();
  const [chosenLook, setLook] = useState<Look>();
  const look = chosenLook ?? (copy.data && firstLookOf(copy.data));
  // A change of look moves the passage.
  useEffect(() => current && pointAt(current.passage), [current, look]);

  function handleLoad(page: Document) {
    const found = showMarks(page);
    setPassages(found);
    setHidden(found.filter((passage) => passage.fate !== "navigation" && hasHiddenText(passage)));
    setCurrent(undefined);
    const ownRow = ownRowOf(page);
    if (ownRow) scrollTo(ownRow);
  }

  function go(passage: Passage | undefined) {
    if (!passage) return;
    if (hasHiddenText({ ...passage, marks: passage.marks.slice(0, 1) })) setLook("plain");
    setCurrent({ passage });
  }

  if (hasCode(copy.error, "not_kept") && !fresh) {
    const fetchNow = <Button onClick={() => setFresh(true)}>Fetch the page now</Button>;
    return (
      <Empty icon={FileX} title="This item's page is not kept" actions={fetchNow}>
        The spider keeps no pages, or this one has been pruned. The site may have changed it since.
      </Empty>
    );
  }
  const counts = copy.data?.marks?.counts;
  const hidesText = look === "site" && hidden.length > 0;
  return (
    <PageFrame
      copy={copy}
      title="The page, with kept and left-out text marked"
      look={look}
      onLook={setLook}
      onLoad={handleLoad}
      remark={hidesText && `The site hides text in ${counted(hidden.length, "marked passage")}, which Plain shows.`}
      tools={
        <>
          {counts && <Legend counts={counts} hasOutlines={hasKeptElements(passages)} />}
          <Steps passages={passages} current={current?.passage} onGo={go} />
        </>
      }
    />
  );
}

/** It fills its parent's height. */
export function MarkedPage(props: MarkedPageProps) {
  return <MarkedCopy key={`${props.spider} ${props.item} ${props.url}`} {...props} />;
}
