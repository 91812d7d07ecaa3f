import { ArchiveRestore, Import } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { ImportSection } from '../importing/import-section.tsx'
import { api } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { restoreBackup } from '../settings/restore-backup.tsx'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Section } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'

/** The first run's ways to bring what the user has elsewhere. */
export function MovingIn(): ReactNode {
  const { t, i18n } = useTranslation()
  const products = [...new Set(useQuery(api.importing.find, undefined).data?.map(({ product }) => product))]
  const restoring = useAction()
  const openImports = (): Promise<void> =>
    openDialog((close) => (
      <Dialog
        size="medium"
        title={t('settings.sections.import')}
        footer={<Button onClick={() => close()}>{t('common.back')}</Button>}
        onClose={close}
      >
        <ImportSection />
      </Dialog>
    ))
  const found = new Intl.ListFormat(i18n.language).format(products)
  const hint = found ? t('importing.firstRun.found', { products: found }) : t('importing.firstRun.hint')
  const actions = (
    <>
      <Button icon={Import} onClick={openImports}>
        {t('importing.firstRun.import')}
      </Button>
      <Button icon={ArchiveRestore} busy={restoring.busy} onClick={() => restoring.run(restoreBackup)}>
        {t('importing.firstRun.restore')}
      </Button>
    </>
  )
  return (
    <Section title={t('importing.firstRun.title')} hint={hint} action={actions}>
      <FailureBanner failure={restoring.failure} />
    </Section>
  )
}
