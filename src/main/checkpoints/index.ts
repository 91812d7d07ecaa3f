import { existsSync } from 'node:fs'
import { lazy } from '../base/lazy.ts'
import type { BackgroundRecorder } from './background.ts'
import type { CheckpointsDeps } from './deps.ts'
import { deliverUndos } from './report.ts'
import type { Checkpoints } from './service.ts'
import { databaseIn } from './store/database.ts'
import { isPruningDue, openStore, type Store } from './store/store.ts'
import { UNREVIEWED } from './store/turns.ts'

export function createCheckpoints(deps: CheckpointsDeps): Checkpoints {
  let opened: Store | undefined
  let mayHaveGrown = false
  const store = (): Store => (opened ??= openStore(deps))
  const isEmpty = (): boolean => !opened && !existsSync(databaseIn(deps.home.checkpoints))
  const recorder = lazy(async () => (await import('./recorder.ts')).createRecorder(store()))
  let background: Promise<BackgroundRecorder> | undefined
  deps.onClose(() => opened?.close())

  async function heldPaths(chatId: string): Promise<string[]> {
    if (isEmpty()) return []
    const { queries } = store()
    await (await background)?.catchUp(chatId)
    // A killed command may have written some.
    if (queries.column('SELECT 1 FROM calls LIMIT 1').length > 0) await (await recorder()).recover()
    const rows = `changes JOIN turns ON id = turn_id WHERE ${UNREVIEWED} AND chat_id != ?`
    return queries.column(`SELECT DISTINCT path FROM ${rows}`, chatId)
  }

  async function endTurn(open: Store, turnId: string, replyId: number): Promise<void> {
    if (open.turns.find('id = ?', turnId).length > 0) {
      open.queries.run('UPDATE turns SET reply_id = ? WHERE id = ?', replyId, turnId)
      deps.events.emit('checkpoints.changed', undefined)
    }
    const isDue = isPruningDue(open, { mayHaveGrown })
    mayHaveGrown = false
    if (isDue) await (await recorder()).prune()
  }

  return {
    store,
    isEmpty,
    async begin(turn, scope, signal) {
      mayHaveGrown = true
      return (await recorder()).begin(turn, scope, signal)
    },
    async prepare(chatId, folders) {
      mayHaveGrown = true
      return (await recorder()).prepare(chatId, folders)
    },
    async followJob(turn, job, folders) {
      background ??= import('./background.ts').then(({ createBackgroundRecorder }) => createBackgroundRecorder(store()))
      return (await background).follow(turn, job, folders)
    },
    endTurn(turnId, replyId) {
      if (!opened?.db.open) return
      opened
        .track(endTurn(opened, turnId, replyId))
        .catch((error) => deps.log.error('Tidying the undo store failed', error))
    },
    deliverUndos(chatId, deliver) {
      if (!isEmpty()) deliverUndos(store(), chatId, deliver)
    },
    heldPaths,
    reviewed: async (chatId, path) => (await recorder()).reviewed(chatId, path),
    standIns: async (chatId) => ((await heldPaths(chatId)).length > 0 ? (await recorder()).standIns(chatId) : []),
    async forgetChat(chatId) {
      if (!isEmpty()) await (await recorder()).forgetChat(chatId)
    },
  }
}
