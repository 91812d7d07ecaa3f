import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { backupName } from '../../shared/contract/system.ts'
import { api } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'
import { confirm } from '../ui/ask.tsx'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'
import styles from './settings.module.css'

export function BackupSection(): ReactNode {
  const { t } = useTranslation()
  const backing = useAction()
  const restoring = useAction()
  const [saved, setSaved] = useState<string>()
  const [keptIn, setKeptIn] = useState<string>()

  async function backUp(): Promise<void> {
    const file = await api.desktop.pickSavePath({ name: backupName(new Date()) })
    if (!file) return
    setSaved(undefined)
    // The system's dialog has asked about replacing a file.
    setSaved((await api.system.backup({ file, overwrite: true })).file)
  }

  async function restore(): Promise<void> {
    const file = await api.desktop.pickFile({ extensions: ['zip'] })
    if (!file) return
    const body = <p className={styles.prose}>{t('settings.backup.confirmBody', { file })}</p>
    const agreed = await confirm({
      title: t('settings.backup.confirm'),
      body,
      action: t('settings.backup.restore'),
      danger: true,
    })
    if (!agreed) return
    setSaved(undefined)
    setKeptIn((await api.system.restore({ file })).keptIn)
  }

  const restart = (): void => void api.desktop.restart()
  return (
    <Section title={t('settings.backup.title')} hint={t('settings.backup.hint')}>
      <Card>
        <SettingRow title={t('settings.backup.make')} hint={t('settings.backup.makeHint')}>
          <Button busy={backing.busy} onClick={() => backing.run(backUp)}>
            {t('settings.backup.makeAction')}
          </Button>
        </SettingRow>
        <SettingRow title={t('settings.backup.restore')} hint={t('settings.backup.restoreHint')}>
          <Button busy={restoring.busy} onClick={() => restoring.run(restore)}>
            {t('settings.backup.restoreAction')}
          </Button>
        </SettingRow>
      </Card>
      {saved && (
        <Banner
          tone="success"
          action={
            <Button small onClick={() => api.desktop.reveal({ path: saved })}>
              {t('common.reveal')}
            </Button>
          }
        >
          {t('system.backedUp', { file: saved })}
        </Banner>
      )}
      <FailureBanner failure={backing.failure} />
      <FailureBanner failure={restoring.failure} />
      {keptIn && (
        <Dialog
          title={t('settings.backup.restored')}
          onClose={restart}
          footer={
            <Button variant="primary" onClick={restart}>
              {t('settings.backup.restart')}
            </Button>
          }
        >
          <p className={styles.prose}>{t('system.restored', { keptIn })}</p>
        </Dialog>
      )}
    </Section>
  )
}
