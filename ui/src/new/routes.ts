import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";

declare module "@tanstack/react-router" {
  interface HistoryState {
    /** Has `/new` start on its `url` at once. It is not in the address, so a link from outside cannot start a job. */
    startsAtOnce?: boolean;
  }
}

export const newRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/new",
    validateSearch: textParams("url", "kind", "job", "sample"),
    component: lazyRouteComponent(() => import("./new-view.tsx"), "NewView"),
  }),
] as const;
