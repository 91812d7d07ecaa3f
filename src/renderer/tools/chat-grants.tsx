import { ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Rule } from '../../shared/contract/tools.ts'
import { groupNameOf } from '../../shared/rule-text.ts'
import { api } from '../lib/api.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { RemoveButton } from '../ui/lists.tsx'
import { Popover } from '../ui/menu.tsx'
import { Literal } from './literal.tsx'
import styles from './tools.module.css'

/** In a chat's header: what was allowed "for this chat", with a way to withdraw it. */
export function ChatGrants({ chatId }: { chatId: string }): ReactNode {
  const { t } = useTranslation()
  const { data: grants } = useQuery(api.tools.chatGrants, { chatId }, ['tools.grantsChanged', 'chats.reset'])
  if (!grants?.length) return null
  const title = t('tools.grants.title')
  const trigger = (
    <Button small variant="quiet" icon={ShieldCheck} title={title} aria-label={`${title}: ${grants.length}`}>
      {grants.length}
    </Button>
  )
  return (
    <Popover trigger={trigger} label={title}>
      <div className={styles.grants}>
        <h2>{title}</h2>
        <ul>
          {grants.map((rule) => (
            <Grant key={JSON.stringify(rule)} chatId={chatId} rule={rule} />
          ))}
        </ul>
      </div>
    </Popover>
  )
}

function Grant({ chatId, rule }: { chatId: string; rule: Rule }): ReactNode {
  const { t } = useTranslation()
  const { kind, value, folder } = rule
  const group = groupNameOf(rule)
  const name = group && t(group)
  return (
    <li>
      <div>
        {name ?? (
          <>
            {t(`tools.settings.kinds.${kind}`)} <Literal>{value}</Literal>
          </>
        )}
        <p className="muted">{folder ? t('tools.settings.inFolder', { folder }) : t('tools.grants.inScratch')}</p>
      </div>
      <RemoveButton name={name ?? value} remove={() => api.tools.withdrawGrant({ chatId, rule })} />
    </li>
  )
}
