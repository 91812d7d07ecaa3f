import type { TFunction } from 'i18next'
import type { FileChange, Restored, TurnChanges } from './contract/checkpoints.ts'

const STATUSES = ['added', 'changed', 'deleted'] as const

export function fileCountOf({ counts }: TurnChanges): number {
  return counts.added + counts.changed + counts.deleted
}

/** Such as "2 added · 1 deleted". */
export function countsText(t: TFunction, { counts }: TurnChanges): string {
  const present = STATUSES.filter((status) => counts[status] > 0)
  return present.map((status) => t(`checkpoints.counts.${status}`, { count: counts[status] })).join(' · ')
}

/** Why the list may hold changes that are not the turn's. */
export function caveatOn(t: TFunction, turn: TurnChanges): string | undefined {
  const reason = (['background', 'interrupted', 'byCommand'] as const).find((one) => turn[one])
  return reason && t(`checkpoints.${reason}`)
}

export function shownName({ name, kind }: FileChange): string {
  return kind === 'file' || kind === 'link' ? name : `${name}/`
}

/** Whether Undo, or Redo if it is undone, would bring back a file and not only remove one. */
export function hasOtherVersion({ kind, status, undone }: FileChange): boolean {
  return kind === 'file' && status !== (undone ? 'deleted' : 'added')
}

/** What there is to say about a file besides its name and status. */
export function remarkOn(t: TFunction, { kind, skipped }: FileChange): string | undefined {
  if (skipped) return t(`checkpoints.skipped.${skipped}`)
  return kind === 'repository' || kind === 'regenerable' ? t(`checkpoints.kinds.${kind}`) : undefined
}

export function restoredText(t: TFunction, direction: 'undo' | 'redo', { files, skipped }: Restored): string {
  const done = files.length > 0 ? t(`checkpoints.result.${direction}`, { count: files.length }) : undefined
  const left = skipped.length > 0 ? t('checkpoints.result.skipped', { count: skipped.length }) : undefined
  const first = done ?? t('checkpoints.result.nothing')
  return left ? t('checkpoints.result.both', { first, left }) : first
}
