import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { TrashedAgent } from '../../../shared/contract/agents.ts'
import { fail, type PrenticeError } from '../../../shared/errors.ts'
import type { Home } from '../../base/home.ts'
import { readIfThere, unlessMissing } from '../../git/files.ts'
import { decodeText } from '../../text/decode.ts'
import { parseConfig } from '../formats/config.ts'
import { CONFIG } from '../paths.ts'

export const trashOf = (home: Home): string => join(home.root, 'trash')

/** The latest deleted comes first. */
export function listTrash(home: Home): TrashedAgent[] {
  const found = (unlessMissing(() => readdirSync(trashOf(home))) ?? []).flatMap((trashId) => {
    const [, agentId, time] = /^([^.]+)\.(\d{13})$/.exec(trashId) ?? []
    if (!agentId) return []
    const name = nameIn(join(trashOf(home), trashId), agentId)
    return { trashId, agentId, name, deletedAt: new Date(Number(time)).toISOString() }
  })
  return found.sort((a, b) => b.deletedAt.localeCompare(a.deletedAt))
}

function nameIn(folder: string, agentId: string): string {
  try {
    const bytes = readIfThere(join(folder, CONFIG))
    return parseConfig(bytes && decodeText(bytes, CONFIG), agentId).name
  } catch {
    // A damaged agent can be deleted too.
    return agentId
  }
}

/** The error for an id that no agent has. The proposals of an agent in the trash go by its id there. */
export function noSuchAgent(home: Home, id: string): PrenticeError {
  const trashed = listTrash(home).find(({ agentId, trashId }) => id === agentId || id === trashId)
  if (!trashed) return fail('not-found', 'gate.errors.noSuchAgent', { id })
  return fail('not-found', 'gate.errors.inTrash', { name: trashed.name, trashId: trashed.trashId })
}
