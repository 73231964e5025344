// The node-postgres side of test_clients.py. Arguments: format, a sketch in hex.
const { Client } = require("pg");

async function main(format, hex) {
  const db = new Client();
  await db.connect();

  // A Buffer travels in binary. Results come as text, which bytea decodes.
  if (format === "binary") {
    await db.query("INSERT INTO sketches VALUES ($1)", [Buffer.from(hex, "hex")]);
    const { rows } = await db.query("SELECT s::bytea FROM sketches");
    console.log(rows[0].s.toString("hex"));
  } else {
    await db.query("INSERT INTO sketches VALUES ($1)", ["\\x" + hex]);
    const { rows } = await db.query("SELECT s FROM sketches");
    console.log(rows[0].s.slice(2));
  }

  // Parameters have no type, so those of hll_hash and its kin need a cast.
  await db.query("INSERT INTO ids VALUES (hll_add(NULL, hll_hash_bigint($1)))", [5000000000]);
  await db.query("INSERT INTO ids VALUES (hll_add(NULL, hll_hash($1::text)))", ["ann"]);
  await db.query("INSERT INTO ids SELECT hll_add_agg($1::integer)", [7]);
  await db.query("INSERT INTO ids VALUES (hll_add_many(NULL, $1::bigint[]))", [[8, 9]]);
  await db.query("INSERT INTO ids SELECT hll_add_agg($1)", [77]);
  await db.end();
}

main(...process.argv.slice(2));
