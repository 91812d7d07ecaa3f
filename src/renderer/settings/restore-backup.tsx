import { api } from '../lib/api.ts'
import { translator } from '../lib/language.ts'
import { confirm } from '../ui/ask.tsx'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Banner } from '../ui/status.tsx'
import styles from './settings.module.css'

/** Asks for a backup and restores it. After that, the only way on is a restart. */
export async function restoreBackup(): Promise<void> {
  const { t } = translator
  const file = await api.desktop.pickFile({ extensions: ['zip'] })
  if (!file) return
  const body = <p className={styles.prose}>{t('settings.backup.confirmBody', { file })}</p>
  if (
    !(await confirm({ title: t('settings.backup.confirm'), body, action: t('settings.backup.restore'), danger: true }))
  )
    return
  const { keptIn } = await api.system.restore({ file })
  const restart = (): void => void api.desktop.restart()
  const footer = (
    <Button variant="primary" onClick={restart}>
      {t('settings.backup.restart')}
    </Button>
  )
  void openDialog(() => (
    <Dialog title={t('settings.backup.restored')} onClose={restart} footer={footer}>
      <p className={styles.prose}>{t('system.restored', { keptIn })}</p>
      <Banner>{t('settings.backup.keysAgain')}</Banner>
    </Dialog>
  ))
}
