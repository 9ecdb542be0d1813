// What surrounds every view.
import { Outlet } from "@tanstack/react-router";
import { Unplug } from "lucide-react";
import { useRef } from "react";
import { useConnection } from "../api/connection.ts";
import { Button } from "../design/button.tsx";
import { Toasts } from "../design/toast.tsx";
import styles from "./shell.module.css";
import { SignIn } from "./sign-in.tsx";
import { TopBar } from "./top-bar.tsx";

export function Shell() {
  const connection = useConnection();
  const isSignedOut = connection === "signed_out";
  const main = useRef<HTMLElement>(null);
  return (
    <>
      {isSignedOut && <SignIn />}
      {/* The view is hidden and not removed, so that it keeps its unsaved edits. */}
      <div hidden={isSignedOut}>
        <Button className={styles.skip} onClick={() => main.current?.focus()}>
          Skip to the content
        </Button>
        <TopBar />
        {connection === "gone" && (
          <p className={styles.gone} role="alert">
            <Unplug />
            <span>
              <strong>The server does not answer.</strong> Start <code>scrapai serve</code> again, and this page will go
              on by itself.
            </span>
          </p>
        )}
        <main ref={main} className={styles.main} tabIndex={-1}>
          <Outlet />
        </main>
        <Toasts />
      </div>
    </>
  );
}
