/** Preformatted text, which scrolls sideways. */
export function CodeBlock({ className, children }: { className?: string; children: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a part that scrolls must be reachable from the keyboard.
    <pre className={className} dir="ltr" tabIndex={0}>
      <code>{children}</code>
    </pre>
  );
}
