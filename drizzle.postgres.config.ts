import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "postgresql",
  schema: ["./src/store/postgres/schema.ts", "./src/store/postgres/fleet-schema.ts"],
  out: "./migrations/postgres",
});
