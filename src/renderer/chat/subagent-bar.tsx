import { Bot, Hand } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import { go } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Banner } from '../ui/status.tsx'
import { useOpenChat, useView } from './state/open-chat.ts'

/** The button that opened this chat has gone with the last one. */
function takeLostFocus(button: HTMLButtonElement | null): void {
  if (document.activeElement === document.body) button?.focus()
}

/** Stands in for the message box in a subagent's chat. */
export function SubagentBar({ parentId }: { parentId: string }): ReactNode {
  const { t } = useTranslation()
  const { chatId, stop } = useOpenChat()
  const running = useView(({ turn }) => !!turn)
  const turn = useQuery(api.chats.get, { chatId: parentId }, ['chats.changed']).data?.turn
  const callId = (turn?.question ?? turn?.form)?.callId
  const isAsking = turn?.subagents?.some((subagent) => subagent.chatId === chatId && subagent.callId === callId)
  const actions = (
    <>
      {running && (
        <Button small onClick={stop}>
          {t('common.stop')}
        </Button>
      )}
      <Button ref={takeLostFocus} small onClick={() => go('chats', { chatId: parentId })}>
        {t('planning.subagent.back')}
      </Button>
    </>
  )
  return (
    <Banner tone={isAsking ? 'warning' : 'neutral'} icon={isAsking ? Hand : Bot} action={actions}>
      {t(isAsking ? 'planning.subagent.asking' : 'planning.subagent.about')}
    </Banner>
  )
}
