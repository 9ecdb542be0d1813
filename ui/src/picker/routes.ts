import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";

export const pickerRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/spiders/$spider/pick",
    validateSearch: textParams("url", "target", "fresh", "saved"),
    component: lazyRouteComponent(() => import("./picker-page.tsx"), "PickerPage"),
  }),
] as const;
