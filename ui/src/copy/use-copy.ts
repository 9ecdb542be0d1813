import { skipToken, useQuery } from "@tanstack/react-query";
import { call, type InputOf } from "../api/client.ts";
import { useProject } from "../shell/address.ts";

const ROUTE = "POST /spiders/{spider}/copies";

export type CopyInput = Omit<InputOf<typeof ROUTE>, "project">;
export type CopyQuery = ReturnType<typeof useCopy>;

/** Has the server make a copy of a page, once. Without an input, it waits. `refetch` replaces one that has expired. */
export function useCopy(given: CopyInput | undefined) {
  const project = useProject();
  const input = given && { ...given, project };
  return useQuery({
    queryKey: [ROUTE, input],
    queryFn: input ? ({ signal }) => call(ROUTE, input, signal) : skipToken,
    staleTime: "static",
    // The spider or the item may have changed by the time that the view is opened again.
    gcTime: 0,
  });
}
