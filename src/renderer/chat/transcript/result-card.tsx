import { FileDiff, FilePlus2, FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ToolCard } from '../../../shared/contract/tools.ts'
import { ProposalCard } from '../../agent/proposal-card.tsx'
import { ProtectedCard } from '../../agent/protected-card.tsx'
import { api } from '../../lib/api.ts'
import { openFile, revealFile } from '../../lib/open-file.ts'
import { lastPartOf } from '../../lib/paths.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { DiffView } from '../../ui/diff/diff-view.tsx'
import { Card } from '../../ui/layout.tsx'
import { useLocalFile } from '../../ui/markdown/local-files.ts'
import { Badge } from '../../ui/status.tsx'
import { Answers } from '../form/answers.tsx'
import { CardHead } from './card-head.tsx'
import { useRowState } from './fold.tsx'
import styles from './rows.module.css'

/** An edit of up to this many lines is shown without being asked for. */
const SMALL_PATCH_LINES = 24

export function ResultCard({ card }: { card: ToolCard }): ReactNode {
  if (card.kind === 'protected' || card.kind === 'proposal') {
    return (
      <div className={styles.card}>
        {card.kind === 'protected' ? <ProtectedCard {...card} /> : <ProposalCard proposalId={card.proposalId} />}
      </div>
    )
  }
  if (card.kind === 'answers') return <Answers {...card} />
  return card.kind === 'file' && <FileCard {...card} />
}

function FileCard({ path, created, patch, editId }: ToolCard & { kind: 'file' }): ReactNode {
  const { t } = useTranslation()
  const isSmall = !created && patch.split('\n', SMALL_PATCH_LINES + 1).length <= SMALL_PATCH_LINES
  const [open = isSmall, setOpen] = useRowState<boolean>(path + patch)
  const shown = useLocalFile([path])
  return (
    <Card role="group" aria-label={lastPartOf(path)} className={styles.card}>
      <CardHead
        icon={created ? FilePlus2 : FileDiff}
        title={lastPartOf(path)}
        detail={<span title={path}>{t(created ? 'checkpoints.status.added' : 'checkpoints.status.changed')}</span>}
        open={open}
        onToggle={setOpen}
      >
        {editId && <UndoEdit editId={editId} />}
        <Button small onClick={shown ? shown.open : () => openFile(path)}>
          {t(shown ? 'previews.title' : 'common.open')}
        </Button>
        <IconButton small icon={FolderOpen} label={t('common.reveal')} onClick={() => revealFile(path)} />
      </CardHead>
      {open && (
        <div className={styles.patch}>
          <DiffView patch={patch} />
        </div>
      )}
    </Card>
  )
}

/** For an edit that version 0.1 stored. Later ones are undone from their turn's card. */
function UndoEdit({ editId }: { editId: string }): ReactNode {
  const { t } = useTranslation()
  const state = useQuery(api.tools.editState, { editId }, ['tools.editUndone']).data
  if (state !== 'applied') return state === 'undone' && <Badge>{t('chat.undone')}</Badge>
  return (
    <Button small variant="quiet" onClick={() => attempt(() => api.tools.undoEdit({ editId }))}>
      {t('common.undo')}
    </Button>
  )
}
