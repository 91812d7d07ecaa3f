import { ChevronUp, Circle, CircleCheck, CircleDot, ListChecks, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
import { countDone, type Todo } from '../../shared/todos.ts'
import { IconButton } from '../ui/button.tsx'
import { useOpenChat, useView } from './state/open-chat.ts'
import styles from './todos.module.css'

const ICONS = { pending: Circle, in_progress: CircleDot, completed: CircleCheck }

/** The list that the user put away, by chat. */
const useHidden = create<Record<string, string>>(() => ({}))

export function TodoItems({ todos }: { todos: Todo[] }): ReactNode {
  const { t } = useTranslation()
  return (
    <ol className={styles.items}>
      {todos.map(({ content, status }, at) => {
        const Icon = ICONS[status]
        return (
          <li key={at} data-status={status}>
            <Icon size={14} role="img" aria-label={t(`planning.todos.states.${status}`)} />
            <span dir="auto">{content}</span>
          </li>
        )
      })}
    </ol>
  )
}

/** The chat's todo list, above the message box for as long as something on it is left to do. */
export function OpenTodos(): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const todos = useView(({ chat }) => chat?.todos) ?? []
  const isAsking = useView(({ turn }) => !!(turn?.question ?? turn?.form))
  const hidden = useHidden((all) => all[chatId])
  const [wantsOpen, setOpen] = useState(true)
  // A question needs the room.
  const open = wantsOpen && !isAsking
  const done = countDone(todos)
  if (done === todos.length || hidden === JSON.stringify(todos)) return null

  return (
    <section className={styles.todos} data-can-wait aria-label={t('planning.todos.label')}>
      <header>
        <button type="button" aria-expanded={open} disabled={isAsking} onClick={() => setOpen(!open)}>
          <ListChecks size={14} aria-hidden />
          <strong>{t('planning.todos.progress', { done, total: todos.length })}</strong>
          <span className="truncate">{!open && todos.find(({ status }) => status === 'in_progress')?.content}</span>
          <ChevronUp size={14} aria-hidden />
        </button>
        <IconButton
          small
          icon={X}
          label={t('planning.todos.hide')}
          onClick={() => useHidden.setState({ [chatId]: JSON.stringify(todos) })}
        />
      </header>
      {open && (
        <div key={done} ref={showCurrent} className={styles.scroller} tabIndex={0}>
          <TodoItems todos={todos} />
        </div>
      )}
    </section>
  )
}

/** Scrolls a long list to the last item done. */
function showCurrent(scroller: HTMLDivElement | null): void {
  const lastDone = scroller?.querySelector('li:not([data-status=completed])')?.previousElementSibling
  if (lastDone instanceof HTMLElement) scroller?.scrollTo({ top: lastDone.offsetTop })
}
