import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "postgresql",
  schema: ["./scripts/tables-postgres.cjs", "./src/store/postgres/fleet-schema.ts"],
  out: "./migrations/postgres",
});
