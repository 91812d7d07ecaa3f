import { Bot, CircleAlert, CircleStop, Hand } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { withoutIdLine } from '../../../shared/subagent-report.ts'
import { api } from '../../lib/api.ts'
import { go } from '../../lib/navigation.ts'
import { attempt } from '../../lib/use-action.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Card } from '../../ui/layout.tsx'
import { Markdown } from '../../ui/markdown/markdown.tsx'
import { useView } from '../state/open-chat.ts'
import { CallRow, type CallRowProps, verbOf } from './call-row.tsx'
import { CardHead } from './card-head.tsx'
import { argumentsOf, subjectOf } from './describe-call.ts'
import { useRowState } from './fold.tsx'
import styles from './rows.module.css'

/** A call that has started a subagent shows what that is doing, and then its report. Any other is a plain row. */
export const SubagentOrCallRow = memo(function SubagentOrCallRow(props: CallRowProps): ReactNode {
  const { rowKey, call, result, isHit } = props
  const { t } = useTranslation()
  const [open = isHit, setOpen] = useRowState<boolean>(rowKey)
  const live = useView(({ turn }) => (result ? undefined : turn?.subagents?.find(({ callId }) => callId === call.id)))
  const asking = useView(({ turn }) => !result && (turn?.question ?? turn?.form)?.callId === call.id)
  const card = result?.card?.kind === 'subagent' ? result.card : undefined
  const shown = card ?? live
  if (!shown) return <CallRow {...props} />

  const { chatId, title, agent, steps } = shown
  const doing = live?.isRunning ? live.lastCall : undefined
  const tokens = card && card.usage.inputTokens + card.usage.outputTokens
  const details = [
    agent,
    result?.isError && t('planning.subagent.unfinished'),
    steps > 0 && t('planning.subagent.steps', { count: steps }),
    doing && `${verbOf(t, doing.name)} ${subjectOf(doing.mainArgument, argumentsOf(doing.arguments))}`,
    live?.isRunning && !doing && t('chat.turn.thinking'),
    tokens && t('planning.subagent.tokens', { tokens }),
    card?.usage.cost && `$${card.usage.cost.toFixed(4)}`,
  ]
  const Icon = asking ? Hand : result?.isError ? CircleAlert : Bot
  const task = argumentsOf(call.arguments).find(([name]) => name === 'prompt')?.[1] ?? ''
  return (
    <Card role="group" aria-label={`${t('planning.subagent.label')}: ${title}`} className={styles.card}>
      <CardHead
        icon={Icon}
        tone={result?.isError || asking ? 'warning' : 'accent'}
        busy={live?.isRunning && !asking}
        title={title}
        detail={details.filter(Boolean).join(' · ')}
        open={open}
        onToggle={setOpen}
      >
        {live?.isRunning && (
          <IconButton
            small
            icon={CircleStop}
            label={t('planning.subagent.stop')}
            onClick={() => attempt(() => api.chats.stop({ chatId }))}
          />
        )}
        <Button small title={t('planning.subagent.open')} onClick={() => go('chats', { chatId })}>
          {t('common.open')}
        </Button>
      </CardHead>
      {open && (
        <div className={styles.report} tabIndex={0}>
          <Markdown text={result ? withoutIdLine(result.content, chatId) : task} />
        </div>
      )}
    </Card>
  )
})
