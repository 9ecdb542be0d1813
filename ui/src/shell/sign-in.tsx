import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { signIn } from "../api/connection.ts";
import { Button } from "../design/button.tsx";
import { Field } from "../design/fields.tsx";
import { Card, Stack } from "../design/layout.tsx";
import { Failure } from "../design/states.tsx";
import logo from "./logo.svg";
import styles from "./sign-in.module.css";

/** People paste the whole printed address as readily as its token. */
function tokenIn(typed: string): string {
  const text = typed.trim();
  return (URL.canParse(text) && new URL(text).searchParams.get("token")) || text;
}

export function SignIn() {
  const [typed, setTyped] = useState("");
  const entering = useMutation({ mutationFn: signIn });
  return (
    <main className={styles.signIn}>
      <Card>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            entering.mutate(tokenIn(typed));
          }}
        >
          <Stack>
            <img src={logo} alt="" width={32} height={32} />
            <h1>Sign in to scrapai</h1>
            <p>
              Open the address that <code>scrapai serve</code> printed, which ends in <code>?token=…</code>, or paste
              its token here.
            </p>
            <Field label="Token">
              <input type="password" required value={typed} onChange={(event) => setTyped(event.target.value)} />
            </Field>
            <Failure error={entering.error} />
            <Button type="submit" variant="primary" isBusy={entering.isPending}>
              Sign in
            </Button>
          </Stack>
        </form>
      </Card>
    </main>
  );
}
