import type { Phrase } from '../../shared/i18n/phrase.ts'
import { forget, prune } from './prune.ts'
import { beginRecording, scanFolder } from './record.ts'
import { recover } from './restore/restore.ts'
import { heldBack } from './review/held.ts'
import { createStandIns } from './review/stand-ins.ts'
import { survey } from './scan/scan.ts'
import type { Checkpoints } from './service.ts'
import { isCopied } from './state.ts'
import type { Store } from './store/store.ts'

export interface Recorder extends Pick<Checkpoints, 'begin' | 'prepare' | 'reviewed' | 'standIns' | 'forgetChat'> {
  recover(): Promise<void>
  prune(): Promise<unknown>
}

/** The part of the service that looks at the user's files, and is loaded only once that is needed. */
export function createRecorder(store: Store): Recorder {
  const { closing: signal, log } = store.deps

  async function gapIn(chatId: string, path: string): Promise<Phrase | undefined> {
    const previous = await store.snapshots.latest(path)
    const { gap, isCovered, root } = await survey(store, path, { previous, phase: 'before', signal })
    if (isCovered && root !== previous) {
      scanFolder(store, chatId, path, signal).catch((error) => signal.aborted || log.error('A snapshot failed', error))
    }
    return gap
  }

  return {
    recover: () => recover(store),
    async begin(turn, scope, stop) {
      await recover(store)
      return beginRecording(store, turn, scope, stop)
    },
    prepare: (chatId, folders) =>
      store.holding(async () => {
        await recover(store)
        const gaps = await Promise.all(folders.map((folder) => gapIn(chatId, folder)))
        return gaps.find(Boolean)
      }),
    reviewed: (chatId, path) =>
      store.holding(async () => {
        const [held] = await heldBack(store, chatId, path)
        if (!held) return undefined
        const { reviewed } = held
        if (reviewed?.kind === 'link') return { link: reviewed.target }
        return isCopied(reviewed) ? { bytes: store.contents.read(reviewed.content) } : {}
      }),
    standIns: createStandIns(store),
    prune: () => prune(store),
    forgetChat: (chatId) => store.track(recover(store).then(() => forget(store, chatId))),
  }
}
