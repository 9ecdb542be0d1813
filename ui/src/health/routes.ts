import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { spiderRoute } from "../spider/routes.ts";

export const healthTabs = [
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "health",
    validateSearch: textParams("job"),
    component: lazyRouteComponent(() => import("./health-tab.tsx"), "HealthTab"),
  }),
] as const;
