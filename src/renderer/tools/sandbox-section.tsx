import { ShieldCheck, ShieldOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { Badge, FailureBanner, Spinner } from '../ui/status.tsx'

export function SandboxSection(): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { data: status, failure } = useQuery(api.tools.sandboxStatus, {}, ['tools.sandboxChecked'])
  const recheck = useAction()
  return (
    <Section title={t('tools.settings.sandbox')}>
      <Card>
        {status?.available === false ? (
          <SettingRow title={say(status.reason)} hint={say(status.remedy)}>
            <Badge tone="warning" icon={ShieldOff}>
              {t('tools.settings.off')}
            </Badge>
            <Button busy={recheck.busy} onClick={() => recheck.run(() => api.tools.sandboxStatus({ recheck: true }))}>
              {t('common.recheck')}
            </Button>
          </SettingRow>
        ) : (
          <SettingRow title={t('tools.settings.sandboxed')} hint={t('tools.settings.sandboxedHint')}>
            {status ? (
              <Badge tone="success" icon={ShieldCheck}>
                {t('tools.settings.on')}
              </Badge>
            ) : (
              <Spinner />
            )}
          </SettingRow>
        )}
      </Card>
      <FailureBanner failure={failure ?? recheck.failure} />
    </Section>
  )
}
