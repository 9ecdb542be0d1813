import { Undo2 } from "lucide-react";
import { useState } from "react";
import type { OutputOf } from "../api/client.ts";
import { useChange } from "../api/hooks.ts";
import type { Spider, Version } from "../api/routes.d.ts";
import { Button } from "../design/button.tsx";
import { Confirm } from "../design/dialog.tsx";
import { Stack } from "../design/layout.tsx";
import { useSpiderKey } from "../spider/use-spider.ts";
import { LossOfFile, LossOfRights } from "./loss-of-rights.tsx";

export type RolledBack = OutputOf<"POST /spiders/{spider}/rollback">;

interface RollBackProps {
  to: Version;
  current: Spider;
  onDone(result: RolledBack): void;
}

export function RollBack({ to: { version, saved_by }, current, onDone }: RollBackProps) {
  const key = useSpiderKey();
  const change = useChange("POST /spiders/{spider}/rollback");
  const [isAsking, setAsking] = useState(false);
  const isOperators = current.saved_by === "operator";
  function close(): void {
    setAsking(false);
    change.reset();
  }
  return (
    <>
      <Button icon={Undo2} onClick={() => setAsking(true)}>
        Roll back to this
      </Button>
      {isAsking && (
        <Confirm
          title={`Roll back to version ${version}?`}
          action="Roll back"
          isHarmless
          change={change}
          onConfirm={() => change.mutate({ ...key, version, base_version: current.version }, { onSuccess: onDone })}
          onClose={close}
        >
          <Stack gap={2}>
            <p>Its text is saved as a new version. Version {current.version} stays in the list, and no item changes.</p>
            {(isOperators || saved_by === "operator") && <LossOfRights />}
            {isOperators && <LossOfFile isSure={false} />}
          </Stack>
        </Confirm>
      )}
    </>
  );
}
