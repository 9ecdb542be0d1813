// Every view, by its address. Each area lists its own routes, and loads its code when one is first opened.
import { createHashHistory, createRouter } from "@tanstack/react-router";
import { activityRoutes } from "../activity/routes.ts";
import { editorTabs } from "../editor/routes.ts";
import { healthTabs } from "../health/routes.ts";
import { newRoutes } from "../new/routes.ts";
import { overviewRoutes } from "../overview/routes.ts";
import { pickerRoutes } from "../picker/routes.ts";
import { readerRoutes, readerTabs } from "../reader/routes.ts";
import { spiderRoute, spiderTabs } from "../spider/routes.ts";
import { parseSearch, stringifySearch } from "./address.ts";
import { BrokenView, LoadingView, UnknownView } from "./fallbacks.tsx";
import { rootRoute } from "./root-route.ts";

const routeTree = rootRoute.addChildren([
  ...overviewRoutes,
  ...activityRoutes,
  ...newRoutes,
  ...readerRoutes,
  ...pickerRoutes,
  spiderRoute.addChildren([...readerTabs, ...spiderTabs, ...healthTabs, ...editorTabs]),
]);

export const router = createRouter({
  routeTree,
  history: createHashHistory(),
  parseSearch,
  stringifySearch,
  scrollRestoration: true,
  defaultPreload: "intent",
  defaultPendingComponent: LoadingView,
  defaultErrorComponent: BrokenView,
  defaultNotFoundComponent: UnknownView,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
