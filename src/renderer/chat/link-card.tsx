import { ExternalLink, LogIn } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Turn } from '../../shared/contract/chats.ts'
import type { Answer, Question } from '../../shared/contract/tools.ts'
import { visibleLines } from '../../shared/hidden-characters.ts'
import { api } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { attempt } from '../lib/use-action.ts'
import { Button, CopyButton } from '../ui/button.tsx'
import { Row } from '../ui/layout.tsx'
import { focusComposer } from './composer/keys.ts'
import styles from './question.module.css'
import { useOpenChat } from './state/open-chat.ts'

interface LinkCardProps {
  question: NonNullable<Turn['question']>
  link: NonNullable<Question['link']>
}

/** A sign-in, or another page that an MCP server wants the user to visit. Nothing opens until they click. */
export function LinkCard({ question, link: { url, kind } }: LinkCardProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { chatId } = useOpenChat()
  const title = useId()
  const [isOpened, setOpened] = useState(false)
  const { host } = new URL(url)
  const subject = visibleLines(question.subject)
  const isSignIn = kind === 'sign-in'
  const Icon = isSignIn ? LogIn : ExternalLink

  function open(): void {
    window.open(url)
    setOpened(true)
  }
  async function answer(choice: Answer['choice']): Promise<void> {
    focusComposer()
    await attempt(() => api.chats.answer({ chatId, questionId: question.id, answer: { choice } }))
  }

  return (
    <section className={`${styles.question} ${styles.link}`} role="group" aria-labelledby={title}>
      <h2 id={title}>
        <Icon size={16} aria-hidden />
        <span role="alert">{say(question.title)}</span>
      </h2>
      <p>{isSignIn ? t(isOpened ? 'mcp.signIn.waiting' : 'mcp.signIn.hint', { host }) : subject}</p>
      <p className={styles.notes}>{isSignIn ? subject && t('mcp.signIn.scopes', { scopes: subject }) : url}</p>
      <Row wrap gap={6}>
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
      </Row>
    </section>
  )
}
