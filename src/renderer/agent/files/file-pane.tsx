import { FileQuestion, FolderOpen, Lock, Trash2 } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { AgentSummary, FileChange } from '../../../shared/contract/agents.ts'
import { OriginsView } from '../../evidence/origins-view.tsx'
import { api } from '../../lib/api.ts'
import { useSay } from '../../lib/language.ts'
import { usePlace } from '../../lib/navigation.ts'
import { revealFile } from '../../lib/open-file.ts'
import { useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Editor } from '../../ui/editor.tsx'
import { Segmented } from '../../ui/inputs.tsx'
import { PaneHeader, Row } from '../../ui/layout.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Banner, EmptyState, FailureBanner } from '../../ui/status.tsx'
import { toast } from '../../ui/toast.tsx'
import styles from '../agent.module.css'
import { show, type TabProps } from '../place.ts'
import { openReview, statusAfterReview } from '../review/open-review.tsx'
import { draftKey, setDraft, useDrafts } from './drafts.ts'
import { describeFile, FIRST_FILE, groupOf, isInPrompt, PRINCIPLES } from './file-kinds.ts'

const VIEWS = ['text', 'origins'] as const

export function FilePane({ agent, pending }: TabProps): ReactNode {
  const { path = FIRST_FILE } = usePlace('agent')
  const onDisk = pending?.find((proposal) => proposal.onDisk && proposal.files.includes(path))
  return <OneFile key={path} agent={agent} path={path} outsideEditId={onDisk?.id} />
}

function OneFile({
  agent,
  path,
  outsideEditId,
}: {
  agent: AgentSummary
  path: string
  outsideEditId?: string
}): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const agentId = agent.id
  const { data: file, failure } = useQuery(api.agents.file, { agentId, path }, ['agents.committed'])
  const draft = useDrafts((drafts) => drafts[draftKey(agentId, path)])
  const action = useAction()
  const [view, setView] = useState<(typeof VIEWS)[number]>('text')
  const [autoFocus, setAutoFocus] = useState(usePlace('agent').edit)
  useEffect(() => show({ edit: undefined }), [])
  const { name, purpose } = describeFile(t, path)
  const text = draft?.text ?? file?.text
  const baseCommit = draft?.baseCommit ?? file?.commit ?? agent.commit

  const review = (change: FileChange): Promise<void> =>
    action.run(async () => {
      const { id } = await api.agents.propose({ agentId, changes: [change], baseCommit })
      const status = await statusAfterReview(id, { transient: true })
      // Text that was declined in a conflict is kept in Waiting, so the draft is done with then too.
      if (status === 'applied' || (status === 'rejected' && 'content' in change)) setDraft(agentId, path, undefined)
      if (status === 'applied' && 'delete' in change) show({ path: undefined })
    })
  const save = (): unknown => draft && !action.busy && review({ path, content: draft.text })
  function discard(): void {
    setDraft(agentId, path, undefined)
    toast(t('agent.files.discarded'), {
      action: { label: t('common.undo'), run: () => setDraft(agentId, path, draft) },
    })
    if (!file) show({ path: undefined })
  }

  const protectedParts = file?.protectedParts.map((part) => t('agent.files.part', { part })) ?? []
  return (
    <>
      <PaneHeader
        title={
          <>
            {name}
            {!path.endsWith(name) && <span className={styles.path}>{path}</span>}
          </>
        }
      >
        {isInPrompt(path) && file && !draft && (
          <Segmented
            label={t('agent.files.view')}
            value={view}
            onChange={(next) => {
              setView(next)
              setAutoFocus(false)
            }}
            options={VIEWS.map((value) => ({ value, label: t(`agent.files.views.${value}`) }))}
          />
        )}
        {draft && (
          <Button variant="quiet" onClick={discard}>
            {t('common.discard')}
          </Button>
        )}
        <Button variant={draft ? 'primary' : 'default'} disabled={!draft} busy={action.busy} onClick={save}>
          {t('agent.files.save')}
        </Button>
        <Menu
          items={[
            {
              label: t('common.reveal'),
              icon: FolderOpen,
              disabled: !file,
              onSelect: () => revealFile(`${agent.dir}/${path}`),
            },
            groupOf(path) !== 'character' && {
              label: `${t('common.delete')}…`,
              icon: Trash2,
              danger: true,
              disabled: !file,
              onSelect: () => review({ path, delete: true }),
            },
          ]}
        />
      </PaneHeader>
      {(purpose || outsideEditId || action.failure) && (
        <div className={styles.notes}>
          {purpose && <p className="muted">{purpose}</p>}
          {(protectedParts.length > 0 || file?.protections.some(({ section }) => !section)) && (
            <Row gap={6} className="muted">
              <Lock size={13} aria-hidden />
              {protectedParts.length > 0
                ? t('agent.files.protectedParts', { parts: protectedParts })
                : t('agent.files.protected')}
            </Row>
          )}
          {outsideEditId && (
            <Banner
              tone="warning"
              action={
                <Button small onClick={() => openReview(outsideEditId)}>
                  {t('agent.card.review')}
                </Button>
              }
            >
              {t('agent.files.changedOnDisk')}
            </Banner>
          )}
          <FailureBanner failure={action.failure} />
        </div>
      )}
      {view === 'origins' && file && !draft ? (
        <OriginsView agentId={agentId} path={path} commit={file.commit} />
      ) : text !== undefined ? (
        <Editor
          label={path}
          path={path}
          value={text}
          autoFocus={autoFocus}
          onChange={(edited) =>
            setDraft(agentId, path, edited === file?.text ? undefined : { text: edited, baseCommit })
          }
          onSave={save}
        />
      ) : path === PRINCIPLES && failure?.key === 'gate.errors.noSuchFile' ? (
        <EmptyState
          icon={FileQuestion}
          title={t('agent.files.noPrinciples')}
          action={
            <Button
              variant="primary"
              onClick={() => {
                setDraft(agentId, path, { text: t('agent.files.principlesOutline'), baseCommit })
                setAutoFocus(true)
              }}
            >
              {t('agent.files.addPrinciples')}
            </Button>
          }
        />
      ) : (
        (failure || file) && (
          <EmptyState icon={FileQuestion} title={name}>
            {failure ? say(failure) : t('agent.diff.binary', { bytes: file?.bytes })}
          </EmptyState>
        )
      )}
    </>
  )
}
