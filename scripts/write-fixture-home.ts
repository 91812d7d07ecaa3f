// Writes this version's home for src/main/system/old-homes.test.ts, in place of any that it wrote before.
import { writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, dirname, join, sep } from 'node:path'
import Sqlite from 'better-sqlite3'
import manifest from '../package.json' with { type: 'json' }
import { packageRoot } from '../src/main/base/entries.ts'
import { createCore } from '../src/main/core/create-core.ts'
import { databasesIn, MADE_UP_ROOT, movePlaces } from '../src/testing/fixture-home.ts'
import { createWorld } from '../src/testing/world.ts'
import { archive, tablesOf } from './fixture-home/archive.ts'
import { writeBasics } from './fixture-home/basics.ts'
import { startWeb, writeScout } from './fixture-home/scout.ts'

// Messages record the zone in which they were sent.
process.env.TZ = 'UTC'

const [world, web] = await Promise.all([createWorld(), startWeb()])
const open = () =>
  createCore({ userHome: world.userHome, cwd: world.cwd, env: world.env, fetch: web.fetch, modelFetch: fetch })

async function write(): Promise<void> {
  const core = open()
  try {
    const api = core.apiFor({ role: 'owner', via: 'library' })
    await writeBasics(core, api, world.model)
    await writeScout(core, api, world, web.fetch)
  } finally {
    await core.close()
  }
}

/** The search index and the databases' free pages hold the words of the places that were replaced. */
async function eraseTraces(): Promise<void> {
  const core = open()
  core.db.exec(`INSERT INTO message_search (message_search) VALUES ('delete-all');
    UPDATE message_search_progress SET indexed_through = 0`)
  await core.chats.hub.store.search.catchUp()
  await core.close()
  for (const file of databasesIn(world.home)) new Sqlite(file).exec('VACUUM').close()
}

try {
  const places = {
    [world.root]: MADE_UP_ROOT,
    [packageRoot]: `${MADE_UP_ROOT}/prentice`,
    [world.model.url]: 'https://models.example/v1',
  }
  await write()
  movePlaces(world.home, places)
  await eraseTraces()
  const folders = [homedir(), tmpdir(), dirname(process.execPath)].map((folder) => folder + sep)
  const file = join(packageRoot, 'src/main/system/fixtures', `home-${manifest.version}.zip`)
  writeFileSync(file, await archive(world.home, [...Object.keys(places), basename(world.root), ...folders]))
  const tables = databasesIn(world.home).flatMap((database) => [...tablesOf(database)])
  console.log(`${file}\nEmpty tables: ${tables.flatMap(([name, rows]) => (rows.length ? [] : name)).join(', ')}`)
} finally {
  web.close()
  world.destroy()
}
