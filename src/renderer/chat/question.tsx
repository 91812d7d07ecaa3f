import { ShieldQuestion } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { visibleLines } from '../../shared/hidden-characters.ts'
import type { Turn } from '../../shared/contract/chats.ts'
import type { Answer } from '../../shared/contract/tools.ts'
import { api, bridge } from '../lib/api.ts'
import { useWindowEvent } from '../lib/hooks.ts'
import { useSay } from '../lib/language.ts'
import { attempt } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { DiffView } from '../ui/diff/diff-view.tsx'
import { TextInput } from '../ui/inputs.tsx'
import { Banner } from '../ui/status.tsx'
import { focusComposer } from './composer/keys.ts'
import { FormCard } from './form/form-card.tsx'
import { LinkCard } from './link-card.tsx'
import { QuestionHead } from './question-head.tsx'
import styles from './question.module.css'
import { useOpenChat, useView } from './state/open-chat.ts'

const isMac = bridge.platform === 'darwin'

/** The open form, or request for permission. It never takes the focus, so that no key meant for a message can answer it. */
export function OpenQuestion(): ReactNode {
  const question = useView(({ turn }) => turn?.question)
  const form = useView(({ turn }) => turn?.form)
  if (form) return <FormCard key={form.id} form={form} />
  if (question?.link) return <LinkCard key={question.id} question={question} link={question.link} />
  return question && <ChatQuestion key={question.id} question={question} />
}

interface QuestionCardProps {
  question: NonNullable<Turn['question']>
  onAnswer(answer: Answer): Promise<void>
  /** Offers the shortcut for Allow once, which works while this is true. */
  takesShortcut?(): boolean
}

function ChatQuestion({ question }: Pick<QuestionCardProps, 'question'>): ReactNode {
  const { chatId, draft } = useOpenChat()
  return (
    <QuestionCard
      question={question}
      takesShortcut={() => !draft.store.getState().text && !document.querySelector('[data-modal], [role=log] textarea')}
      onAnswer={(answer) => {
        focusComposer()
        return api.chats.answer({ chatId, questionId: question.id, answer })
      }}
    />
  )
}

export function QuestionCard({ question, onAnswer, takesShortcut }: QuestionCardProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const title = useId()
  const [reason, setReason] = useState('')
  const allowing = question.choices.filter((choice) => choice !== 'no')
  const nameOf = (choice: Answer['choice']): string => t(`chat.question.choices.${choice}`)
  const covered = Map.groupBy(allowing, (choice) => question.covers?.[choice] && say(question.covers[choice]))

  async function answer(choice: Answer['choice']): Promise<void> {
    const given = { choice, reason: (choice === 'no' && reason.trim()) || undefined }
    await attempt(() => onAnswer(given))
  }

  function allowByKey(event: KeyboardEvent): void {
    const isPressed = event.key === 'Enter' && (isMac ? event.metaKey : event.ctrlKey) && !event.repeat
    if (!isPressed || reason || !takesShortcut?.() || !allowing.includes('once')) return
    event.preventDefault()
    event.stopPropagation()
    void answer('once')
  }
  useWindowEvent('keydown', allowByKey, { capture: true })

  return (
    <section
      className={styles.question}
      data-question
      role="group"
      aria-label={t('chat.question.label')}
      aria-describedby={title}
    >
      <QuestionHead id={title} icon={ShieldQuestion} tone="warning" of={question} />
      <div className={styles.what} tabIndex={0}>
        <pre>{visibleLines(question.subject)}</pre>
        {question.patch && <DiffView patch={question.patch} />}
      </div>
      {question.notes.length > 0 && <Banner tone="warning">{question.notes.map(say).join('\n')}</Banner>}
      <ul className={styles.notes}>
        {[...covered].map(
          ([covers, choices]) =>
            covers && (
              <li key={covers}>{t('chat.question.covers', { choice: choices.map(nameOf).join(' / '), covers })}</li>
            ),
        )}
      </ul>
      <div className={styles.answers}>
        {allowing.map((choice, index) => (
          <Button key={choice} variant={index === 0 ? 'primary' : 'default'} onClick={() => answer(choice)}>
            {nameOf(choice)}
            {choice === 'once' && takesShortcut && <kbd aria-hidden>{isMac ? '⌘↵' : 'Ctrl ↵'}</kbd>}
          </Button>
        ))}
        <form
          className={styles.refusal}
          onSubmit={(event) => {
            event.preventDefault()
            void answer('no')
          }}
        >
          <TextInput
            aria-label={t('chat.question.reason')}
            placeholder={t('chat.question.reason')}
            maxLength={4000}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
          <Button type="submit">{t('chat.question.choices.no')}</Button>
        </form>
      </div>
    </section>
  )
}
