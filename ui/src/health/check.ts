import type { OutputOf } from "../api/client.ts";

export type Check = NonNullable<OutputOf<"GET /spiders/{spider}/overview">["last_check"]>;
export type Report = Check["report"];

/** Whether stored pages no longer read as they did, which is what a repair mends. */
export const hasDrifted = ({ findings }: Report) => findings.some(({ check }) => check === "drift");

/** A field's name as it is shown. The names of a spider's own fields stay as they are written. */
export const nameOfField = (field: string) => (field === "published_date" ? "date" : field);
