import { startPostgres } from "../../scripts/postgres-server.mjs";

/** One server for all the tests but those that stop theirs. */
export default async function setup({ provide }) {
  const { url, psql, remove } = await startPostgres();
  provide("postgres", { url, psql });
  return remove;
}
