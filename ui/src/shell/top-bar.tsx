import { Link, useLocation, useNavigate } from "@tanstack/react-router";
import { Braces, Plus } from "lucide-react";
import { useRead } from "../api/hooks.ts";
import { ButtonAnchor, ButtonLink } from "../design/button.tsx";
import { useProject } from "./address.ts";
import logo from "./logo.svg";
import { ThemeButton } from "./theme-button.tsx";
import styles from "./top-bar.module.css";

const DEFAULT_PROJECT = "default";
const MAX_PROJECTS = 1000;

/** An installation with one project has nothing to choose. */
function ProjectSelect() {
  const navigate = useNavigate();
  const current = useProject() ?? DEFAULT_PROJECT;
  const projects = useRead("GET /projects", { limit: MAX_PROJECTS }).data?.data ?? [];
  const names = [...new Set([...projects.map(({ name }) => name), current])].sort();
  if (names.length === 1 && current === DEFAULT_PROJECT) return null;
  const open = (name: string) =>
    navigate({ to: "/", search: { project: name === DEFAULT_PROJECT ? undefined : name } });
  return (
    <select aria-label="Project" value={current} onChange={(event) => open(event.target.value)}>
      {[...new Set([DEFAULT_PROJECT, ...names])].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

export function TopBar() {
  const isAtSpider = useLocation({ select: ({ pathname }) => pathname.startsWith("/spiders/") });
  return (
    <header className={styles.bar}>
      <Link to="/" className={styles.brand}>
        <img src={logo} alt="" width={24} height={24} />
        scrapai
      </Link>
      <nav className={styles.areas} aria-label="Main">
        <Link to="/" data-status={isAtSpider ? "active" : undefined} activeOptions={{ includeSearch: false }}>
          Spiders
        </Link>
        <Link to="/search">Search</Link>
        <Link to="/changes">Changes</Link>
        <Link to="/activity">Activity</Link>
      </nav>
      <div className={styles.tools}>
        <ProjectSelect />
        <ButtonAnchor href="/docs" variant="quiet" icon={Braces} label="API reference" className={styles.reference} />
        <ThemeButton />
        <ButtonLink to="/new" icon={Plus}>
          New spider
        </ButtonLink>
      </div>
    </header>
  );
}
