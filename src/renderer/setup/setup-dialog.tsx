import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { CUSTOM_PRESET } from '../../shared/contract/names.ts'
import { api } from '../lib/api.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { ConnectionForm } from './connection-form.tsx'
import { LocalDialog } from './local-dialog.tsx'
import { MovingIn } from './moving-in.tsx'
import type { SetupOptions } from './open-setup.tsx'
import { ProviderChoices } from './provider-choices.tsx'
import type { Start } from './use-connection.ts'

export function SetupDialog({ firstRun, local, editing, close }: SetupOptions & { close(): void }): ReactNode {
  const { t } = useTranslation()
  const presets = useQuery(api.models.presets, undefined).data
  const [start, setStart] = useState<Start | undefined>(editing)
  const [isLocal, setLocal] = useState(local)
  if (isLocal) return <LocalDialog onBack={local ? undefined : () => setLocal(false)} close={close} />
  if (!presets) return null

  if (start) {
    const preset = presets.find(({ id }) => id === start.preset) ?? CUSTOM_PRESET
    const back = editing ? undefined : (): void => setStart(undefined)
    return <ConnectionForm start={start} preset={preset} onBack={back} close={close} />
  }
  return (
    <Dialog
      size="medium"
      title={t(firstRun ? 'settings.setup.welcome' : 'settings.models.add')}
      footer={<Button onClick={close}>{t(firstRun ? 'settings.setup.skip' : 'common.cancel')}</Button>}
      onClose={close}
    >
      {firstRun && <p className="muted">{t('settings.setup.intro')}</p>}
      <ProviderChoices presets={presets} onChoose={setStart} onChooseLocal={() => setLocal(true)} />
      {firstRun && <MovingIn />}
    </Dialog>
  )
}
