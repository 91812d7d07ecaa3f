import { Braces, FoldVertical } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { CacheMiss, ContextState, TokenUsage } from '../../../shared/contract/chats.ts'
import { dollarsText } from '../../../shared/quantities.ts'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Section, Spacer } from '../../ui/layout.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import styles from './dialogs.module.css'
import { TextViewer } from './viewers.tsx'
import { openDialog } from '../../ui/dialogs.tsx'

const PARTS = ['system', 'catalog', 'skills', 'tools', 'messages'] as const

interface ContextDialogProps {
  chatId: string
  /** Shown until the fresh measure comes. */
  known?: ContextState
  compact(): void
  close(): void
}

/** What fills the model's window, what the chat has used, and the way to the exact last request. */
export function ContextDialog({ chatId, known, compact, close }: ContextDialogProps): ReactNode {
  const { t } = useTranslation()
  const measured = useQuery(api.chats.context, { chatId }, ['chats.ended'])
  const totals = useQuery(api.chats.get, { chatId }, ['chats.ended']).data?.totals
  const request = useQuery(api.chats.lastRequest, { chatId }, ['chats.ended']).data
  const context = measured.data ?? known

  async function showRequest(): Promise<void> {
    if (!request) return
    const title = t('chat.context.requestTitle', { time: new Date(request.sentAt) })
    const text = JSON.stringify(JSON.parse(request.json), null, 2)
    await openDialog((done) => <TextViewer title={title} name="request.json" text={text} close={done} />)
  }

  const footer = (
    <>
      <Button icon={Braces} disabled={!request} onClick={() => attempt(showRequest)}>
        {t('chat.context.lastRequest')}
      </Button>
      <Spacer />
      <Button
        icon={FoldVertical}
        disabled={!context?.parts.messages}
        onClick={() => {
          close()
          compact()
        }}
      >
        {t('chat.context.compact')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('chat.context.title')} footer={footer} onClose={close}>
      <FailureBanner failure={measured.failure} />
      {context && <Breakdown context={context} />}
      {totals && totals.inputTokens > 0 && <Totals totals={totals} lastMiss={context?.lastMiss} />}
    </Dialog>
  )
}

function Breakdown({ context: { used, window, limit, parts } }: { context: ContextState }): ReactNode {
  const { t } = useTranslation()
  const share = (tokens: number): string => `${(100 * tokens) / Math.max(window, used)}%`
  return (
    <>
      <p>{t('chat.context.used', { used, window })}</p>
      <div className={styles.bar} aria-hidden>
        {PARTS.map(
          (part) => parts[part] > 0 && <span key={part} data-part={part} style={{ width: share(parts[part]) }} />,
        )}
        <i style={{ left: share(limit) }} />
      </div>
      <dl className={styles.figures}>
        {PARTS.map((part) => (
          <Figure key={part} part={part} label={t(`chat.context.parts.${part}`)}>
            {t('chat.context.number', { value: parts[part] })}
          </Figure>
        ))}
      </dl>
      <small className="muted">{t('chat.context.limit', { limit })}</small>
    </>
  )
}

function Totals({ totals, lastMiss }: { totals: TokenUsage; lastMiss?: CacheMiss }): ReactNode {
  const { t } = useTranslation()
  const percent = Math.round((100 * totals.cachedTokens) / totals.inputTokens)
  return (
    <div className={styles.totals}>
      <Section title={t('chat.context.totals')}>
        <dl className={styles.figures}>
          {(['inputTokens', 'cachedTokens', 'outputTokens'] as const).map((name) => (
            <Figure key={name} label={t(`chat.context.${name}`)}>
              {t(`chat.context.${name === 'cachedTokens' ? 'cachedShare' : 'number'}`, {
                value: totals[name],
                percent,
              })}
            </Figure>
          ))}
          {totals.cost !== undefined && <Figure label={t('chat.context.cost')}>{dollarsText(totals.cost)}</Figure>}
        </dl>
        {lastMiss && (
          <small className="muted">
            {t('conversation.output.lastMiss', { reason: t(`conversation.misses.${lastMiss}`) })}
          </small>
        )}
      </Section>
    </div>
  )
}

function Figure({ label, part, children }: { label: string; part?: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt data-part={part}>{label}</dt>
      <dd>{children}</dd>
    </div>
  )
}
