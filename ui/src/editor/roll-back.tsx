import { Undo2 } from "lucide-react";
import type { OutputOf } from "../api/client.ts";
import type { Spider, Version } from "../api/routes.d.ts";
import { AskingButton } from "../design/asking-button.tsx";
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
  const isOperators = current.saved_by === "operator";
  return (
    <AskingButton
      label="Roll back to this"
      icon={Undo2}
      question={`Roll back to version ${version}?`}
      action="Roll back"
      isHarmless
      route="POST /spiders/{spider}/rollback"
      input={{ ...key, version, base_version: current.version }}
      onDone={onDone}
    >
      <Stack gap={2}>
        <p>Its text is saved as a new version. Version {current.version} stays in the list, and no item changes.</p>
        {(isOperators || saved_by === "operator") && <LossOfRights />}
        {isOperators && <LossOfFile isSure={false} />}
      </Stack>
    </AskingButton>
  );
}
