import { CircleAlert, CircleCheck, RefreshCw, TriangleAlert } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { type Finding, HEALTH_AREAS, type HealthArea } from '../../shared/contract/system.ts'
import { api } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { attempt, useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Card, Row, Section, SettingRow, Stack } from '../ui/layout.tsx'
import { FailureBanner, Spinner } from '../ui/status.tsx'
import styles from './settings.module.css'

const LOOKS = {
  ok: { icon: CircleCheck, tone: 'success' },
  warning: { icon: TriangleAlert, tone: 'warning' },
  problem: { icon: CircleAlert, tone: 'danger' },
} as const

export function HealthSection(): ReactNode {
  const { t } = useTranslation()
  const [round, setRound] = useState(0)
  const places = useQuery(api.system.places, undefined).data
  const again = (
    <Button icon={RefreshCw} onClick={() => setRound(round + 1)}>
      {t('common.recheck')}
    </Button>
  )
  return (
    <>
      <Section title={t('settings.health.checks')} hint={t('settings.health.hint')} action={again}>
        <Card key={round}>
          {HEALTH_AREAS.map((area) => (
            <AreaRow key={area} area={area} />
          ))}
        </Card>
      </Section>
      <Section title={t('settings.health.files')}>
        <Card>
          {(['home', 'logs'] as const).map((place) => (
            <SettingRow key={place} title={t(`settings.health.${place}`)} hint={places?.[place]}>
              <Button onClick={() => places && attempt(() => api.desktop.open({ path: places[place] }))}>
                {t('common.open')}
              </Button>
            </SettingRow>
          ))}
        </Card>
      </Section>
    </>
  )
}

/** Checked once, not on every outside write as a query would be: a check reads the whole database. */
function AreaRow({ area }: { area: HealthArea }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const [findings, setFindings] = useState<Finding[]>()
  const { run, busy, failure } = useAction()
  const check = useEffectEvent(() => run(async () => setFindings(await api.system.doctor({ area }))))
  useEffect(() => void check(), [])

  return (
    <div className={styles.area} role="group" aria-label={t(`system.areas.${area}`)}>
      <h3>{t(`system.areas.${area}`)}</h3>
      <Stack gap={8}>
        {busy && (
          <Row className="muted">
            <Spinner size={15} />
            {t('settings.health.checking')}
          </Row>
        )}
        <FailureBanner failure={failure} />
        {findings?.map(({ status, summary, subject, remedy }, index) => {
          const { icon: Icon, tone } = LOOKS[status]
          return (
            <div key={index} className={styles.finding} data-tone={tone}>
              <Icon size={15} role="img" aria-label={t(`system.status.${status}`)} />
              <div>
                {say(summary)}
                {subject && <p className="muted">{subject}</p>}
                {remedy && <p className="muted">{say(remedy)}</p>}
              </div>
            </div>
          )
        })}
      </Stack>
    </div>
  )
}
