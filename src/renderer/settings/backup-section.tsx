import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { type Backup, backupName } from '../../shared/contract/system.ts'
import { api } from '../lib/api.ts'
import { revealFile } from '../lib/open-file.ts'
import { useAction } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'
import { restoreBackup } from './restore-backup.tsx'

export function BackupSection(): ReactNode {
  const { t } = useTranslation()
  const backing = useAction()
  const restoring = useAction()
  // Only the outcome of the latest of the two is shown.
  const [latest, setLatest] = useState<'backup' | 'restore'>()
  const [saved, setSaved] = useState<Backup>()

  async function backUp(): Promise<void> {
    const file = await api.desktop.pickSavePath({ name: backupName(new Date()) })
    if (!file) return
    setSaved(undefined)
    // The system's dialog has asked about replacing a file.
    setSaved(await api.system.backup({ file, overwrite: true }))
  }

  return (
    <Section title={t('settings.backup.title')} hint={t('settings.backup.hint')}>
      <Card>
        <SettingRow title={t('settings.backup.make')} hint={t('settings.backup.makeHint')}>
          <Button busy={backing.busy} onClick={() => (setLatest('backup'), backing.run(backUp))}>
            {t('settings.backup.makeAction')}
          </Button>
        </SettingRow>
        <SettingRow title={t('settings.backup.restore')} hint={t('settings.backup.restoreHint')}>
          <Button busy={restoring.busy} onClick={() => (setLatest('restore'), restoring.run(restoreBackup))}>
            {t('settings.backup.restoreAction')}
          </Button>
        </SettingRow>
      </Card>
      {saved && latest === 'backup' && (
        <Banner
          tone="success"
          action={
            <Button small onClick={() => revealFile(saved.file)}>
              {t('common.reveal')}
            </Button>
          }
        >
          {t('system.backedUp', { file: saved.file })}
        </Banner>
      )}
      {saved && latest === 'backup' && saved.historiesWithKeys.length > 0 && (
        <Banner tone="warning">{t('system.backupHoldsKey', { folders: saved.historiesWithKeys.join(', ') })}</Banner>
      )}
      {saved?.hasLockedKeys && latest === 'backup' && <Banner tone="warning">{t('system.backupWhileLocked')}</Banner>}
      <FailureBanner failure={(latest === 'backup' ? backing : restoring).failure} />
    </Section>
  )
}
