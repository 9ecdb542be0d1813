import { createRootRoute, retainSearchParams } from "@tanstack/react-router";
import { textParams } from "./address.ts";
import { Shell } from "./shell.tsx";

export const rootRoute = createRootRoute({
  component: Shell,
  validateSearch: textParams("project"),
  search: { middlewares: [retainSearchParams<{ project?: string }>(["project"])] },
});
