import { Blocks, Wrench, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ContextState } from '../../../shared/contract/chats.ts'
import { go } from '../../lib/navigation.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Popover } from '../../ui/menu.tsx'
import { useOpenChat } from '../state/open-chat.ts'
import styles from './header.module.css'

/** The skills and tools that the model has at this moment. */
export function Loaded({ context: { skills, tools } }: { context: ContextState }): ReactNode {
  const { t } = useTranslation()
  const open = useOpenChat()
  const trigger = (
    <Button small variant="quiet" className={styles.loaded} title={t('chat.loaded.label')}>
      {skills.length > 0 && (
        <span className={styles.skills}>
          <Blocks size={14} role="img" aria-label={t('chat.loaded.skills')} />
          <span className={`truncate ${styles.names}`}>{skills.join(', ')}</span>
          <span className={styles.count}>{skills.length}</span>
        </span>
      )}
      <Wrench size={13} role="img" aria-label={t('chat.loaded.tools')} />
      <span className={styles.names}>{t('chat.loaded.toolCount', { count: tools.length })}</span>
      <span className={styles.count}>{tools.length}</span>
    </Button>
  )
  return (
    <Popover trigger={trigger} label={t('chat.loaded.label')}>
      <div className={styles.panel}>
        <h2>{t('chat.loaded.skills')}</h2>
        {skills.length === 0 && <p className="muted">{t('chat.loaded.noSkills')}</p>}
        {skills.map((name) => (
          <div key={name} className={styles.skill}>
            <Button small variant="quiet" icon={Blocks} onClick={() => go('skills', { name })}>
              <span className="truncate">{name}</span>
            </Button>
            <IconButton
              small
              icon={X}
              label={t('chat.loaded.drop', { name })}
              onClick={() => open.command(`/drop ${name}`)}
            />
          </div>
        ))}
        <h2>{t('chat.loaded.tools')}</h2>
        <ul className={styles.tools}>
          {tools.map((name) => (
            <li key={name}>
              <code>{name}</code>
            </li>
          ))}
        </ul>
      </div>
    </Popover>
  )
}
