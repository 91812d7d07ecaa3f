import { ShieldAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { useSay } from '../../lib/language.ts'
import { useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Popover } from '../../ui/menu.tsx'
import styles from './header.module.css'

export function SandboxWarning(): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { data: status, reload } = useQuery(api.tools.sandboxStatus, {})
  const { run, busy } = useAction()
  if (!status || status.available) return null
  const trigger = (
    <Button small variant="quiet" icon={ShieldAlert} className={styles.warning}>
      {t('chat.sandbox.none')}
    </Button>
  )
  return (
    <Popover trigger={trigger} label={t('chat.sandbox.none')}>
      <div className={styles.panel}>
        <h2>{t('chat.sandbox.title')}</h2>
        <p>{t('chat.sandbox.meaning')}</p>
        <p className="muted">{say(status.reason)}</p>
        <p>{say(status.remedy)}</p>
        <Button small busy={busy} onClick={() => run(() => api.tools.sandboxStatus({ recheck: true }).then(reload))}>
          {t('common.recheck')}
        </Button>
      </div>
    </Popover>
  )
}
