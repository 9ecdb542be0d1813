import type { ReactNode } from "react";
import { Stack } from "./layout.tsx";

/** Gives its named controls' values. Unlike React's `action`, it keeps them, so a refused input can be corrected. */
export function Form({ onSubmit, children }: { onSubmit(values: FormData): void; children: ReactNode }) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(new FormData(event.currentTarget));
      }}
    >
      <Stack>{children}</Stack>
    </form>
  );
}
