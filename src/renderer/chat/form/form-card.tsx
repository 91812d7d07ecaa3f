import { MessageCircleQuestion } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
import type { Turn } from '../../../shared/contract/chats.ts'
import type { FormAnswer } from '../../../shared/contract/forms.ts'
import { type Failure, failureOf } from '../../../shared/errors.ts'
import { api } from '../../lib/api.ts'
import { Button } from '../../ui/button.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import { focusComposer } from '../composer/keys.ts'
import { QuestionHead } from '../question-head.tsx'
import card from '../question.module.css'
import { useOpenChat } from '../state/open-chat.ts'
import { type Entry, firstEntry, valueOf } from './entries.ts'
import { FieldInput } from './field.tsx'
import styles from './form.module.css'

/** By form, so that a half-written answer outlives a look at another chat. */
const useEntries = create<Record<string, Entry[] | undefined>>(() => ({}))

export function FormCard({ form }: { form: NonNullable<Turn['form']> }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const title = useId()
  const [failure, setFailure] = useState<Failure>()
  const { id: formId, fields } = form
  const entries = useEntries((all) => all[formId]) ?? fields.map(firstEntry)
  const rows = fields.map((field, at) => ({ field, entry: entries[at] ?? firstEntry(field) }))
  const given = rows.flatMap(({ field, entry }) => {
    const value = valueOf(field, entry)
    return value === undefined ? [] : [[field.name, value] as const]
  })

  async function send(answer: FormAnswer): Promise<void> {
    try {
      await api.chats.answerForm({ chatId, formId, answer })
      useEntries.setState({ [formId]: undefined })
      focusComposer()
    } catch (error) {
      setFailure(failureOf(error))
    }
  }

  return (
    <form
      className={card.question}
      data-question
      aria-label={t('forms.label')}
      aria-describedby={title}
      onSubmit={(event) => {
        event.preventDefault()
        void send({ action: 'accept', values: Object.fromEntries(given) })
      }}
    >
      <QuestionHead id={title} icon={MessageCircleQuestion} of={form} />
      <div className={styles.fields}>
        {form.message && <p>{form.message}</p>}
        {rows.map(({ field, entry }, at) => (
          <FieldInput
            key={field.name}
            field={field}
            entry={entry}
            isOptional={!field.required && fields.some(({ required }) => required)}
            onChange={(changed) => useEntries.setState({ [formId]: entries.with(at, changed) })}
          />
        ))}
      </div>
      <FailureBanner failure={failure} />
      <div className={card.answers}>
        <Button type="submit" variant="primary" disabled={fields.length > 0 && given.length === 0}>
          {t(fields.length > 0 ? 'forms.send' : 'common.continue')}
        </Button>
        {/* The second half of a double click would skip the next question unread. */}
        <Button onClick={() => send({ action: 'decline' })}>{t('forms.skip')}</Button>
      </div>
    </form>
  )
}
