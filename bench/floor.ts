// The least that any crawler must do: fetch the pages, and tokenise them.
import { Parser } from "htmlparser2";
import { Pool } from "undici";

const [origin = "", count, concurrency, ...folders] = process.argv.slice(2);
const pool = new Pool(origin, { connections: Number(concurrency) });
let pages = 0;

async function lane(): Promise<void> {
  while (pages < Number(count)) {
    const number = pages++;
    for (const folder of folders)
      new Parser({}).end(await (await pool.request({ method: "GET", path: `/${folder}/${number}` })).body.text());
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, lane));
await pool.close();
console.log(JSON.stringify({ pages, items: 0 }));
