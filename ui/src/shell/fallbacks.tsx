// What stands in for a view that is loading, has failed, or does not exist.
import { CircleAlert, Compass } from "lucide-react";
import { Button, ButtonLink } from "../design/button.tsx";
import { Page } from "../design/layout.tsx";
import { Empty, Loading } from "../design/states.tsx";

export const LoadingView = () => <Loading />;

export function BrokenView({ error }: { error: unknown }) {
  const reload = <Button onClick={() => location.reload()}>Reload</Button>;
  return (
    <Page width="narrow">
      <Empty icon={CircleAlert} title="This view could not be shown" actions={reload}>
        If the server has been restarted or upgraded, reloading helps. The cause was: {String(error)}
      </Empty>
    </Page>
  );
}

export function UnknownView() {
  return (
    <Page width="narrow">
      <Empty
        icon={Compass}
        title="Nothing is at this address"
        actions={<ButtonLink to="/">See the spiders</ButtonLink>}
      >
        Check the address for a slip.
      </Empty>
    </Page>
  );
}
