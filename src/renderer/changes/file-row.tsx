import { ChevronRight, ExternalLink, Eye, File, Redo2, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { hasOtherVersion, remarkOn, shownName } from '../../shared/changes-text.ts'
import type { FileChange } from '../../shared/contract/checkpoints.ts'
import { visibleText } from '../../shared/hidden-characters.ts'
import { api } from '../lib/api.ts'
import { sizeText } from '../../shared/quantities.ts'
import { openFile } from '../lib/open-file.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { isOpaque } from '../preview/formats.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { DiffView } from '../ui/diff/diff-view.tsx'
import { useLocalFile } from '../ui/markdown/local-files.ts'
import { Badge, FailureBanner } from '../ui/status.tsx'
import { toast } from '../ui/toast.tsx'
import { CHANGE_EVENTS, restore } from './actions.tsx'
import styles from './changes.module.css'

const TONES = { added: 'success', changed: 'accent', deleted: 'danger' } as const

interface FileRowProps {
  turnId: string
  file: FileChange
  startsOpen?: boolean
  disabled?: boolean
}

/** One changed file, which opens to show its diff. */
export function FileRow({ turnId, file, startsOpen = false, disabled }: FileRowProps): ReactNode {
  const { t } = useTranslation()
  const [open, setOpen] = useState(startsOpen)
  const { path, kind, status, undone, skipped } = file
  const isOnDisk = status !== (undone ? 'added' : 'deleted')
  const shown = useLocalFile(kind === 'file' && isOnDisk ? [path] : [])
  // A picture or a document has no diff to speak of, so its row opens the file.
  const opensPreview = shown && !skipped && isOpaque(path)
  const name = visibleText(shownName(file))
  const nameStart = name.lastIndexOf('/', name.length - 2) + 1
  const hasDiff = kind === 'file' || kind === 'link'
  const direction = undone ? 'redo' : 'undo'
  const remark = remarkOn(t, file)
  return (
    <li className={styles.file} aria-label={name} data-undone={undone || undefined}>
      <div className={styles.line}>
        <button
          type="button"
          className={styles.toggle}
          data-fold
          disabled={!hasDiff}
          aria-expanded={hasDiff && !opensPreview ? open : undefined}
          onClick={opensPreview ? shown.open : () => setOpen(!open)}
        >
          {opensPreview ? <File size={13} aria-hidden /> : <ChevronRight size={13} aria-hidden />}
          <span className={styles.status} data-tone={TONES[status]}>
            {t(`checkpoints.status.${status}`)}
          </span>
          <span className={styles.name} title={name}>
            <span className="truncate">{name.slice(0, nameStart)}</span>
            <span className="truncate">{name.slice(nameStart)}</span>
          </span>
          {remark && <small data-tone={skipped && skipped !== 'already' ? 'warning' : undefined}>{remark}</small>}
        </button>
        {file.waiting && <Badge tone="warning">{t('checkpoints.review.badge')}</Badge>}
        {undone && <small className="muted">{t('checkpoints.undone')}</small>}
        {shown && <IconButton small icon={Eye} label={t('previews.show', { name })} onClick={shown.open} />}
        {shown === null && kind === 'file' && isOnDisk && (
          <IconButton
            small
            icon={ExternalLink}
            label={t('checkpoints.openFile', { name })}
            onClick={() => openFile(path)}
          />
        )}
        {kind !== 'regenerable' && (
          <IconButton
            small
            icon={undone ? Redo2 : Undo2}
            label={t(`checkpoints.${direction}File`, { name })}
            disabled={disabled}
            onClick={() => attempt(() => restore(direction, turnId, [path]))}
          />
        )}
      </div>
      {open && hasDiff && !opensPreview && <FileDiffs turnId={turnId} file={file} />}
    </li>
  )
}

function FileDiffs({ turnId, file }: FileRowProps): ReactNode {
  const { path } = file
  const { t } = useTranslation()
  const { data: diff, failure } = useQuery(api.checkpoints.diff, { turnId, path }, CHANGE_EVENTS)
  if (!diff) return <FailureBanner failure={failure} />
  const [before, after] = [diff.bytes.before, diff.bytes.after].map((bytes) =>
    bytes === undefined ? t('checkpoints.absent') : sizeText(bytes),
  )
  const saveCopy = async (): Promise<void> =>
    toast(t('checkpoints.savedCopy', { path: (await api.checkpoints.saveCopies({ turnId, path })).join(', ') }))
  const offersCopy = file.skipped === 'conflict' && hasOtherVersion(file)
  return (
    <div className={styles.diffs}>
      {diff.patches.map((patch, at) => (
        <DiffView key={at} patch={patch} />
      ))}
      {diff.patches.length === 0 && <p>{t('checkpoints.sizes', { before, after })}</p>}
      {(diff.since || offersCopy) && (
        <p>
          {t(diff.since ? 'checkpoints.since' : 'checkpoints.skipped.conflict')}
          {offersCopy && (
            <Button small onClick={() => attempt(saveCopy)}>
              {t('checkpoints.saveCopy')}
            </Button>
          )}
        </p>
      )}
      {diff.since && <DiffView patch={diff.since} />}
    </div>
  )
}
