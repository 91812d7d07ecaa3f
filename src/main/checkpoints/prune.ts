import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { startSlices } from '../base/slices.ts'
import { tryLock } from '../storage/process-lock.ts'
import { statOf } from './disk.ts'
import { releaseVanished } from './review/held.ts'
import { LINK_PREFIX, type State } from './state.ts'
import type { Node } from './store/snapshots.ts'
import { DAY_MS, type Store } from './store/store.ts'
import { UNREVIEWED } from './store/turns.ts'

/** Pruning goes this far below the budget, so that it is not due again after the next turn. */
const LOW_WATER = 0.8
/** With less than this unused, and less than is used, rewriting the database to shrink it is not worth the time. */
const WORTH_SHRINKING_BYTES = 4 * 1024 * 1024
const DELETE_BATCH = 200
/** SQL for when a turn's age starts. What an Undo took away exists only in the store, and may be the user's own. */
const LAST_USED = 'max(changed_at, ifnull(undone_at, 0))'

/** Drops the turns that `where` selects. Their contents go at the next pruning, which becomes due. */
function dropTurns({ queries }: Store, where: string, ...values: unknown[]): void {
  queries.atomically(() => {
    const chosen = `SELECT id FROM turns WHERE ${where}`
    // A change that waits for review stays, or it would reach other chats unseen.
    queries.run(`DELETE FROM changes WHERE turn_id IN (${chosen}) AND NOT (${UNREVIEWED})`, ...values)
    queries.run('DELETE FROM turns WHERE NOT EXISTS (SELECT 1 FROM changes WHERE turn_id = id)')
    queries.run('UPDATE upkeep SET pruned_at = 0')
  })
}

/** Keeps the store within its age limit and its budget, oldest out first. False if it is in use, in any process. */
export async function prune(store: Store): Promise<boolean> {
  const { queries, deps, db } = store
  const release = tryLock(store.lockFile('store'), 0)
  if (!release) return false
  try {
    const oldest = Date.now() - deps.settings.get().undoDays * DAY_MS
    await releaseVanished(store, `(${LAST_USED} < ? OR chat_id = '')`, oldest)
    dropTurns(store, `${LAST_USED} < ? OR chat_id = ''`, oldest)
    queries.run('DELETE FROM snapshots WHERE used_at < ?', oldest)
    await sweep(store)
    if (store.usedBytes() > store.budget().total) await shrink(store)
    const free =
      Number(db.pragma('freelist_count', { simple: true })) * Number(db.pragma('page_size', { simple: true }))
    if (free > Math.max(WORTH_SHRINKING_BYTES, store.usedBytes())) db.exec('VACUUM')
    queries.run('UPDATE upkeep SET pruned_at = ?', Date.now())
    db.pragma('wal_checkpoint(TRUNCATE)')
  } finally {
    release()
  }
  deps.events.emit('checkpoints.changed', undefined)
  return true
}

/** The latest turn and the latest snapshot are spared, even if they alone are over the budget. */
async function shrink(store: Store): Promise<void> {
  const { queries } = store
  let left = queries.column<number>(`SELECT ${LAST_USED} at FROM turns UNION SELECT used_at FROM snapshots ORDER BY at`)
  // A share at a time, since each sweep reads all that is kept.
  while (left.length > 0 && store.usedBytes() > store.budget().total * LOW_WATER) {
    const dropped = Math.ceil(left.length / 4)
    dropTurns(store, `${LAST_USED} <= ? AND ${LAST_USED} < (SELECT max(${LAST_USED}) FROM turns)`, left[dropped - 1])
    queries.run(
      'DELETE FROM snapshots WHERE used_at <= ? AND used_at < (SELECT max(used_at) FROM snapshots)',
      left[dropped - 1],
    )
    left = left.slice(dropped)
    await sweep(store)
  }
}

/** Deletes the contents that nothing refers to. */
async function sweep(store: Store): Promise<void> {
  const { queries, contents } = store
  const slice = startSlices()
  const used = await usedContents(store)
  const unused = queries.column<string>('SELECT id FROM contents').filter((id) => !used.has(id))
  for (let at = 0; at < unused.length; at += DELETE_BATCH) {
    const ids = JSON.stringify(unused.slice(at, at + DELETE_BATCH))
    queries.run('DELETE FROM contents WHERE id IN (SELECT value FROM json_each(?))', ids)
    if (slice.isOver()) await slice.next()
  }
  for (const id of readdirSync(contents.folder)) {
    if (!used.has(id)) rmSync(join(contents.folder, id), { force: true })
    else if (id.startsWith(LINK_PREFIX)) {
      // A link takes room once its original is deleted.
      const stats = statOf(join(contents.folder, id))
      queries.run('UPDATE contents SET size = ? WHERE id = ?', stats?.nlink === 1 ? stats.size : 0, id)
    }
    if (slice.isOver()) await slice.next()
  }
}

async function usedContents({ queries, contents, turns }: Store): Promise<Set<string>> {
  const slice = startSlices()
  const used = new Set<string>()
  const saved = [
    ...queries.column<string>('SELECT root FROM snapshots'),
    ...queries.column<string>("SELECT value ->> 'root' FROM calls, json_each(details, '$.watched')"),
  ]
  const listed = new Set<string>()
  const nodes: (Node | State | null | undefined)[] = saved.map((root) => JSON.parse(root))
  for (const step of queries.column<string>('SELECT step FROM overlaps'))
    nodes.push(...Object.values<State>(JSON.parse(step)))
  for (const { id } of turns.find('TRUE')) {
    for (const { steps, restored, planned } of turns.changes('turn_id = ?', id)) {
      for (const step of [...steps, restored, planned]) nodes.push(step?.before, step?.after)
    }
    if (slice.isOver()) await slice.next()
  }
  while (nodes.length > 0) {
    const node = nodes.pop()
    if (node?.kind === 'file' && node.content) used.add(node.content)
    if (!node || !('listing' in node) || !node.listing || listed.has(node.listing)) continue
    listed.add(node.listing)
    used.add(node.listing)
    for (const [, child] of JSON.parse(contents.read(node.listing).toString()) as [string, Node][]) nodes.push(child)
    if (slice.isOver()) await slice.next()
  }
  return used
}

/** Drops what is kept for one chat, or for all. */
export async function forget(store: Store, chatId?: string): Promise<void> {
  const { queries } = store
  const chosen = 'chat_id = ifnull(?, chat_id)'
  dropTurns(store, chosen, chatId ?? null)
  queries.run(`DELETE FROM snapshots WHERE ${chosen}`, chatId ?? null)
  // What still waits for review belongs to no chat from now on.
  if (chatId) queries.run("UPDATE turns SET chat_id = '' WHERE chat_id = ?", chatId)
  await prune(store)
}
