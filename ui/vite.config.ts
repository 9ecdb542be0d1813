import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../dist/ui",
    emptyOutDir: true,
    // These are the first browsers with `light-dark()`, on which the themes rest.
    target: ["chrome123", "firefox120", "safari17.5"],
    // The page's Content-Security-Policy allows fonts only from the server.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
  },
});
