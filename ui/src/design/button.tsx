import { createLink } from "@tanstack/react-router";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import styles from "./button.module.css";
import { classes } from "./classes.ts";
import { Spinner } from "./spinner.tsx";

interface Look {
  /** A view has at most one primary button. */
  variant?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  className?: string;
  children?: ReactNode;
}

function attributesOf({ variant = "plain", label, className, children }: Look) {
  const look = classes(styles.button, styles[variant], !children && styles.iconOnly, className);
  return { className: look, "aria-label": label, title: label };
}

type ButtonProps = ComponentProps<"button"> & Look & { isBusy?: boolean };

/** A busy button ignores presses but is not disabled, which would take the keyboard's focus from it. */
export function Button({ variant, icon: Icon, label, isBusy, onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      {...rest}
      {...attributesOf({ variant, label, ...rest })}
      aria-disabled={isBusy}
      onClick={isBusy ? (event) => event.preventDefault() : onClick}
    >
      {isBusy ? <Spinner /> : Icon && <Icon />}
      {rest.children}
    </button>
  );
}

/** For an address outside the page's views, such as a download. */
export function ButtonAnchor({ variant, icon: Icon, label, ...rest }: ComponentProps<"a"> & Look) {
  return (
    <a {...rest} {...attributesOf({ variant, label, ...rest })}>
      {Icon && <Icon />}
      {rest.children}
    </a>
  );
}

export const ButtonLink = createLink(ButtonAnchor);
