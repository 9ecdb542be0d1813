// What the operator's spider gives up when it is changed from here.
export function LossOfRights() {
  return (
    <p>
      This spider was set up on the server itself. Once changed from here, it runs without the server's saved logins,
      proxies and project settings, and reaches only the private hosts that the server allows.
    </p>
  );
}

export function LossOfFile({ isSure }: { isSure: boolean }) {
  return (
    <p>
      {isSure ? "It will" : "If it came from a file, it will"} no longer follow its file. The file stays as it is, and
      edits to it count only once it is imported again on the server.
    </p>
  );
}
