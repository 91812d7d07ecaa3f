import { ExternalLink, LogIn } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Turn } from '../../shared/contract/chats.ts'
import type { Answer, Question } from '../../shared/contract/tools.ts'
import { visibleLines } from '../../shared/hidden-characters.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { Button, CopyButton } from '../ui/button.tsx'
import { focusComposer } from './composer/keys.ts'
import { QuestionHead } from './question-head.tsx'
import styles from './question.module.css'
import { useOpenChat } from './state/open-chat.ts'

interface LinkCardProps {
  question: NonNullable<Turn['question']>
  link: NonNullable<Question['link']>
}

/** A sign-in, or another page that an MCP server wants the user to visit. Nothing opens until they click. */
export function LinkCard({ question, link: { url, kind } }: LinkCardProps): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const title = useId()
  const [isOpened, setOpened] = useState(false)
  const { host } = new URL(url)
  const subject = visibleLines(question.subject)
  const isSignIn = kind === 'sign-in'

  function open(): void {
    window.open(url)
    setOpened(true)
  }
  async function answer(choice: Answer['choice']): Promise<void> {
    focusComposer()
    await attempt(() => api.chats.answer({ chatId, questionId: question.id, answer: { choice } }))
  }

  return (
    <section className={styles.question} data-question role="group" aria-labelledby={title}>
      <QuestionHead id={title} icon={isSignIn ? LogIn : ExternalLink} of={question} />
      <p>{isSignIn ? t(isOpened ? 'mcp.signIn.waiting' : 'mcp.signIn.hint', { host }) : subject}</p>
      <p className={styles.notes}>{isSignIn ? subject && t('mcp.signIn.scopes', { scopes: subject }) : url}</p>
      <div className={styles.answers}>
        <Button variant={isOpened ? 'default' : 'primary'} icon={ExternalLink} onClick={open}>
          {isSignIn ? t('mcp.signIn.action') : t('mcp.link.open', { host })}
        </Button>
        {!isSignIn && (
          <Button variant={isOpened ? 'primary' : 'default'} onClick={() => answer('once')}>
            {t('mcp.link.done')}
          </Button>
        )}
        <Button onClick={() => answer('no')}>{t('mcp.signIn.notNow')}</Button>
        <CopyButton label={t('mcp.link.copy')} text={url} />
      </div>
    </section>
  )
}
