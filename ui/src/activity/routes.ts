import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";

export const activityRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/activity",
    validateSearch: textParams("spider", "show"),
    component: lazyRouteComponent(() => import("./activity-view.tsx"), "ActivityView"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/activity/$job",
    component: lazyRouteComponent(() => import("./job-view.tsx"), "JobView"),
  }),
] as const;
