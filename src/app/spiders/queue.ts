// Temporary: until `new` calls the use cases.
import type { InProject } from "../runtime/workspace.ts";
import * as entries from "./queue/change-entry.ts";

export const claimSite = ({ runtime, project }: InProject) => entries.claimSite(runtime, { project });
export const completeSite = (id: number, { runtime, spider }: InProject & { spider: string }) =>
  entries.completeSite(runtime, { id, spider });
export const failSite = (id: number, { runtime, message }: InProject & { message: string }) =>
  entries.failSite(runtime, { id, message });
