import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";

export const overviewRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/",
    validateSearch: textParams("q", "show", "rows"),
    component: lazyRouteComponent(() => import("./overview-view.tsx"), "OverviewView"),
  }),
] as const;
