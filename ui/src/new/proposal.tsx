// A spider that has been written and not saved: what it gives, where it goes, and how sure that is.
import type { NewJobResult } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { CodeBlock } from "../design/code.tsx";
import { Section, Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { counted } from "../text/format.ts";
import { LinkPlan } from "./link-plan.tsx";
import styles from "./new.module.css";
import { SampleItems } from "./sample-items.tsx";
import { SampleRows } from "./sample-rows.tsx";
import { SaveForm } from "./save-form.tsx";

/** The server counts a choice below this among the doubts. */
const SURE_ENOUGH = 0.8;

function Doubts({ proposal: { doubts, preview } }: { proposal: NewJobResult }) {
  if (doubts.length > 0)
    return (
      <Notice tone="warning" title={`${counted(doubts.length, "doubt")} to look at before you save`}>
        <ul>
          {doubts.map((doubt) => (
            <li key={doubt}>{doubt}</li>
          ))}
        </ul>
      </Notice>
    );
  if (preview.length === 0) return null;
  return <Notice tone="good" title="The sample raised no doubts" />;
}

function Choices({ choices }: Pick<NewJobResult, "choices">) {
  return (
    <Section title="What it chose" about="Each figure is the chance that the choice holds for the next page.">
      <ul className={styles.choices}>
        {choices.map(({ choice, confidence, basis }) => (
          <li key={choice}>
            <Badge tone={confidence < SURE_ENOUGH ? "warning" : "neutral"}>{Math.round(confidence * 100)}%</Badge>
            <bdi>{choice}</bdi>
            <small>{basis}</small>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Proposal({ proposal }: { proposal: NewJobResult }) {
  const { rows, links, choices, text } = proposal;
  return (
    <Stack gap={6}>
      <Doubts proposal={proposal} />
      {rows ? <SampleRows proposal={proposal} rows={rows} /> : <SampleItems proposal={proposal} />}
      {links && <LinkPlan links={links} />}
      <Choices choices={choices} />
      <details>
        <summary>The spider as YAML</summary>
        <Stack gap={2} className={styles.unfolded}>
          <small>You can edit it once it is saved.</small>
          <CodeBlock>{text}</CodeBlock>
        </Stack>
      </details>
      <SaveForm proposal={proposal} />
    </Stack>
  );
}
