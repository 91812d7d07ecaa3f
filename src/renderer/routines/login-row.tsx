import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { SwitchRow } from '../ui/inputs.tsx'

export function LoginRow(): ReactNode {
  const { t } = useTranslation()
  const { data: isOn = false, reload } = useQuery(api.desktop.startsAtLogin, undefined)
  return (
    <SwitchRow
      label={t('routines.screen.atLogin')}
      hint={t('routines.screen.atLoginHint')}
      value={isOn}
      onChange={(on) => attempt(() => api.desktop.setStartsAtLogin({ on })).then(reload)}
    />
  )
}
