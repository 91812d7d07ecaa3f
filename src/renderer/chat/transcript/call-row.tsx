import type { TFunction } from 'i18next'
import {
  Blocks,
  Bot,
  Calculator,
  CircleAlert,
  CloudSun,
  FilePen,
  FileSearch,
  FileText,
  Globe,
  GraduationCap,
  Hand,
  History,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  Search,
  SquareTerminal,
  Wrench,
} from 'lucide-react'
import { memo, type ReactNode, useMemo } from 'react'
import { useTranslation } from 'react-i18next'
import type { ToolMessage } from '../../../shared/contract/chats.ts'
import { chat } from '../../../shared/i18n/en/chat.ts'
import { shorten } from '../../../shared/shorten.ts'
import { countDone } from '../../../shared/todos.ts'
import { Spinner } from '../../ui/status.tsx'
import { Attachments } from '../attachments.tsx'
import { useView } from '../state/open-chat.ts'
import { TodoItems } from '../todos.tsx'
import { argumentsOf, subjectOf } from './describe-call.ts'
import { FoldButton, useRowState } from './fold.tsx'
import { SHOWN_CHARS, ShowAll } from './long-text.tsx'
import { ResultCard } from './result-card.tsx'
import styles from './rows.module.css'
import type { ToolCall } from './rows.ts'

/** Any other tool gets a wrench. */
const ICONS: Record<string, LucideIcon> = {
  select_skill: Blocks,
  find_skills: Search,
  init_skill: Blocks,
  check_skill: Blocks,
  install_skill: Blocks,
  recall: History,
  search_chats: History,
  read_chat: History,
  read_file: FileText,
  write_file: FilePen,
  edit_file: FilePen,
  search_files: FileSearch,
  bash: SquareTerminal,
  job_output: SquareTerminal,
  stop_job: SquareTerminal,
  fetch_url: Globe,
  web_search: Globe,
  task: Bot,
  update_todos: ListChecks,
  ask_user: MessageCircleQuestion,
  calculate: Calculator,
  get_weather: CloudSun,
  update_agent: GraduationCap,
  agent_history: History,
  rollback_agent: History,
}

const isKnownTool = (name: string): name is keyof typeof chat.tools => Object.hasOwn(chat.tools, name)

/** What a tool does, in the user's language. Any but Prentice's own goes by its name. */
export const verbOf = (t: TFunction, name: string): string => (isKnownTool(name) ? t(`chat.tools.${name}`) : name)

export interface CallRowProps {
  rowKey: string
  call: ToolCall
  result?: ToolMessage
  /** A search found something in it, so it starts open. */
  isHit: boolean
}

export const CallRow = memo(function CallRow({ rowKey, call, result, isHit }: CallRowProps): ReactNode {
  const { t } = useTranslation()
  const [open = isHit, setOpen] = useRowState<boolean>(rowKey)
  const running = useView(
    ({ turn }) => !result && (turn?.tool?.callId === call.id || !!turn?.alongside?.includes(call.id)),
  )
  const asking = useView(({ turn }) => running && (turn?.question ?? turn?.form)?.callId === call.id)
  const pairs = useMemo(() => argumentsOf(call.arguments), [call.arguments])
  const { name } = call
  const todos = result?.card?.kind === 'todos' ? result.card.todos : undefined
  const subject = todos ? `${countDone(todos)}/${todos.length}` : subjectOf(call.mainArgument, pairs)
  const failed = result?.isError && !result.declined && !result.stopped && result.card?.kind !== 'protected'
  const Icon = failed
    ? CircleAlert
    : asking || result?.declined
      ? Hand
      : (ICONS[isKnownTool(name) ? name : ''] ?? Wrench)
  return (
    <div className={styles.call} role="group" aria-label={name} data-failed={failed || undefined}>
      <FoldButton open={open} onClick={() => setOpen(!open)}>
        {running && !asking ? <Spinner /> : <Icon size={14} aria-hidden />}
        <span className={styles.verb}>{verbOf(t, name)}</span>
        {subject && <code className="truncate">{subject}</code>}
        {failed && <span className={styles.failed}>{t('chat.call.failed')}</span>}
        {result?.declined && <span>{t('chat.call.declined')}</span>}
        {result?.stopped && <span>{t('chat.call.stopped')}</span>}
      </FoldButton>
      {open && todos && <TodoItems todos={todos} />}
      {open && !todos && (
        <div className={styles.details}>
          {pairs.map(([label, text]) => (
            <Detail key={label} label={label || t('chat.call.arguments')} text={text} />
          ))}
          {result && <Detail label={t('chat.call.result')} text={result.content} />}
          {result && <ShowAll message={result} shown={SHOWN_CHARS.tool} title={name} />}
        </div>
      )}
      {running && <LiveOutput callId={call.id} />}
      <Attachments attachments={result?.attachments} />
      {result?.card && <ResultCard card={result.card} />}
    </div>
  )
})

function Detail({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className={styles.detail}>
      <span>{label}</span>
      <pre tabIndex={0}>{shorten(text, SHOWN_CHARS.tool)}</pre>
    </div>
  )
}

function LiveOutput({ callId }: { callId: string }): ReactNode {
  const output = useView(({ turn }) => turn?.tool?.callId === callId && turn.tool.output.trimEnd())
  return (
    output && (
      <div className={styles.live} tabIndex={0}>
        <pre>{output}</pre>
      </div>
    )
  )
}
