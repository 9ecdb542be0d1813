// What a project without a spider shows: a place for an address, and the demo.
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { ArrowRight, Play } from "lucide-react";
import { type FormEvent, useState } from "react";
import { call } from "../api/client.ts";
import { Button } from "../design/button.tsx";
import { DocumentTitle, Page, Stack } from "../design/layout.tsx";
import { Failure } from "../design/states.tsx";
import { useProject } from "../shell/address.ts";
import styles from "./welcome.module.css";

const DEMO_SPIDER = "harbour-gazette";
/** The server answers for this address itself. */
const DEMO_URL = "http://harbour-gazette.example/";
const DEMO_DEFINITION = {
  source_url: DEMO_URL,
  start_urls: [DEMO_URL],
  rules: [{ allow: ["/articles/"], callback: "parse_article" }, { allow: ["/page/"] }],
  settings: { AUTOTHROTTLE_ENABLED: false },
};

function AddressForm() {
  const navigate = useNavigate();
  const [url, setUrl] = useState("");
  function submit(event: FormEvent): void {
    event.preventDefault();
    navigate({ to: "/new", search: { url }, state: { startsAtOnce: true } });
  }
  return (
    <form className={styles.form} onSubmit={submit}>
      <input
        aria-label="The site's address"
        placeholder="https://news.example.com"
        inputMode="url"
        autoCapitalize="none"
        spellCheck={false}
        required
        value={url}
        onChange={(event) => setUrl(event.target.value)}
      />
      <Button type="submit" variant="primary" icon={ArrowRight}>
        Make a spider
      </Button>
    </form>
  );
}

function Demo() {
  const navigate = useNavigate();
  const key = { spider: DEMO_SPIDER, project: useProject() };
  const demo = useMutation({
    async mutationFn() {
      await call("PUT /spiders/{spider}", { ...key, definition: DEMO_DEFINITION });
      await call("POST /spiders/{spider}/crawls", key);
    },
    onSuccess: () => navigate({ to: "/spiders/$spider", params: { spider: DEMO_SPIDER } }),
  });
  return (
    <>
      <div className={styles.demo}>
        <Stack gap={1}>
          <h2>Or try it on the demo site</h2>
          <p>The Harbour Gazette is a small, invented newspaper inside scrapai. Crawling it needs no network.</p>
        </Stack>
        <Button icon={Play} isBusy={demo.isPending} onClick={() => demo.mutate()}>
          Run the demo
        </Button>
      </div>
      <Failure title="The demo could not start" error={demo.error} />
    </>
  );
}

export function Welcome() {
  return (
    <Page width="narrow">
      <DocumentTitle>Welcome</DocumentTitle>
      <Stack gap={5} className={styles.welcome}>
        <Stack gap={3}>
          <h1>Which site shall scrapai read?</h1>
          <p className={styles.lead}>
            Give the address of a news site, a blog or a manual. scrapai looks at some of its pages, writes a spider for
            it, and shows you what that would store before anything is saved.
          </p>
        </Stack>
        <AddressForm />
        <Demo />
      </Stack>
    </Page>
  );
}
