import { type FormEvent, useState } from "react";
import { Button } from "../design/button.tsx";
import { shortUrl } from "../text/format.ts";
import styles from "./picker.module.css";

interface PageChooserProps {
  url: string | undefined;
  /** Some of the pages that the spider has read. */
  known: string[];
  onChoose(url: string): void;
}

/** Give it a `key` that changes with the URL. */
export function PageChooser({ url = "", known, onChoose }: PageChooserProps) {
  const [typed, setTyped] = useState(url);
  function open(event: FormEvent): void {
    event.preventDefault();
    const address = typed.trim();
    onChoose(address.includes("://") ? address : `https://${address}`);
  }
  return (
    <form className={styles.chooser} onSubmit={open}>
      <input
        aria-label="The page's address"
        placeholder="The address of any page of the site"
        inputMode="url"
        required
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Button type="submit">Open</Button>
      {known.length > 0 && (
        <select aria-label="A stored page" value="" onChange={(event) => onChoose(event.target.value)}>
          <option value="" hidden>
            Some stored pages
          </option>
          {known.map((one) => (
            <option key={one} value={one}>
              {shortUrl(one)}
            </option>
          ))}
        </select>
      )}
    </form>
  );
}
