import { dirname } from 'node:path'
import type { SkillNeeds } from '../../../shared/contract/skill-management.ts'
import { realPathOf } from '../../base/paths.ts'
import type { SkillsDeps } from '../deps.ts'
import { BUILT_IN_ROOT } from '../view/sources.ts'
import type { Snapshot } from './snapshot.ts'

/** Trust is in one folder's exact content. Earlier content stays trusted, so a rollback asks nothing. */
export interface TrustStore {
  covers(snapshot: Snapshot): boolean
  /** What was last trusted in this folder. */
  latest(folder: string): Pick<Snapshot, 'needs' | 'files'> | undefined
  add(snapshot: Snapshot): void
  remove(folder: string): void
}

export function isBuiltIn(folder: string): boolean {
  return dirname(realPathOf(folder)) === realPathOf(BUILT_IN_ROOT)
}

export function createTrustStore(deps: SkillsDeps): TrustStore {
  return {
    covers: ({ folder, hash }) =>
      isBuiltIn(folder) ||
      deps.db.prepare('SELECT 1 FROM skill_trust WHERE folder = ? AND hash = ?').get(folder, hash) !== undefined,
    latest(folder) {
      const row = deps.db
        .prepare<[string], { needs: string; files: string }>(
          'SELECT needs, files FROM skill_trust WHERE folder = ? ORDER BY id DESC LIMIT 1',
        )
        .get(realPathOf(folder))
      if (!row) return undefined
      const files = new Map(Object.entries(JSON.parse(row.files) as Record<string, string>))
      return { needs: JSON.parse(row.needs) as SkillNeeds, files }
    },
    add({ folder, hash, needs, files }) {
      deps.db
        .prepare('INSERT OR REPLACE INTO skill_trust (folder, hash, needs, files, trusted_at) VALUES (?, ?, ?, ?, ?)')
        .run(folder, hash, JSON.stringify(needs), JSON.stringify(Object.fromEntries(files)), Date.now())
    },
    remove(folder) {
      const path = realPathOf(folder)
      deps.db.prepare('DELETE FROM skill_trust WHERE folder = ?').run(path)
      deps.events.emit('skills.trustChanged', { path })
    },
  }
}
