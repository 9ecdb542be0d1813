import { useChange } from "../api/hooks.ts";
import { Button } from "./button.tsx";
import { Failure } from "./states.tsx";

/** For a job that only looks, and so can be stopped without a question. */
export function StopJob({ id }: { id: string }) {
  const cancel = useChange("POST /jobs/{id}/cancel");
  return (
    <>
      <Button isBusy={cancel.isPending} onClick={() => cancel.mutate({ id })}>
        Cancel
      </Button>
      <Failure error={cancel.error} />
    </>
  );
}
