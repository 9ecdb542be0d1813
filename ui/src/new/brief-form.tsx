import { type SubmitEvent, useId } from "react";
import { Button } from "../design/button.tsx";
import { Choice, Field } from "../design/fields.tsx";
import { Row } from "../design/layout.tsx";
import { useDraft } from "../design/use-draft.ts";
import type { Brief } from "./brief.ts";
import styles from "./new.module.css";

const KINDS: { value: Brief["kind"]; label: string }[] = [
  { value: "articles", label: "Articles" },
  { value: "rows", label: "Rows of a listing" },
];
const HINTS = {
  articles: "A site, or one folder of it. Each article, post, product or page of a manual becomes an item.",
  rows: "A page with a table, cards or search results. Each row becomes an item, on the next pages too.",
};
const EXAMPLE_HINTS = {
  articles: "To add a field of your own, give its name and its value on the page at this address.",
  rows: "To pick another list or name a column, give a name and a value from any row.",
};

interface BriefFormProps {
  /** Names the draft, which outlives a reload. */
  draftKey: string;
  initial: Brief;
  /** Whether an earlier answer is shown below. */
  isRepeat: boolean;
  isBusy: boolean;
  onSubmit(brief: Brief): void;
}

export function BriefForm({ draftKey, initial, isRepeat, isBusy, onSubmit }: BriefFormProps) {
  const [brief = initial, setDraft] = useDraft<Brief>(draftKey);
  const hintId = useId();
  const edit = (changes: Partial<Brief>) => setDraft({ ...brief, ...changes });
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    // What was asked is now in the address or in the job. The form shows it until then.
    sessionStorage.removeItem(draftKey);
    onSubmit(brief);
  }
  return (
    <form className={styles.brief} onSubmit={submit}>
      <Row>
        <input
          className={styles.address}
          aria-label="Address"
          aria-describedby={hintId}
          placeholder="example.org/news"
          inputMode="url"
          autoCapitalize="none"
          spellCheck={false}
          required
          // biome-ignore lint/a11y/noAutofocus: typing an address is all that the empty view is for.
          autoFocus={!isRepeat}
          value={brief.url}
          onChange={(event) => edit({ url: event.target.value })}
        />
        <Choice label="What to collect" value={brief.kind} options={KINDS} onChange={(kind) => edit({ kind })} />
        <Button type="submit" variant={isRepeat ? "plain" : "primary"} isBusy={isBusy}>
          {isRepeat ? "Look again" : "Look at the site"}
        </Button>
      </Row>
      <small id={hintId}>{HINTS[brief.kind]}</small>
      <details open={initial.example !== "" || undefined}>
        <summary>More options</summary>
        <div className={styles.options}>
          <Field label="Example" hint={EXAMPLE_HINTS[brief.kind]}>
            <input
              placeholder="price=£40"
              value={brief.example}
              onChange={(event) => edit({ example: event.target.value })}
            />
          </Field>
          {brief.kind === "articles" && (
            <Field label="Requests" hint="The most that the sample may take. More show more of a large site.">
              <input
                inputMode="numeric"
                placeholder="60"
                value={brief.requests}
                onChange={(event) => edit({ requests: event.target.value.replace(/\D/g, "") })}
              />
            </Field>
          )}
        </div>
      </details>
    </form>
  );
}
