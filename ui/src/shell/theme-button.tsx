import { Moon, Sun, SunMoon } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { Button } from "../design/button.tsx";
import { oneOf } from "./address.ts";

const STORAGE_KEY = "theme";
const THEMES = {
  system: { icon: SunMoon, name: "as the system", next: "light" },
  light: { icon: Sun, name: "light", next: "dark" },
  dark: { icon: Moon, name: "dark", next: "system" },
} as const;
type Theme = keyof typeof THEMES;

const storedTheme = (): Theme => oneOf(["light", "dark"], localStorage.getItem(STORAGE_KEY) ?? undefined) ?? "system";

export function ThemeButton() {
  const [theme, setTheme] = useState(storedTheme);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(STORAGE_KEY, theme);
  }, [theme]);
  const { icon, name, next } = THEMES[theme];
  return <Button variant="quiet" icon={icon} label={`Theme: ${name}`} onClick={() => setTheme(next)} />;
}
