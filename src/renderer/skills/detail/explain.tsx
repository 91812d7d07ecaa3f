import { ListChecks } from 'lucide-react'
import { type ReactNode, useDeferredValue, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { openCheckDialog } from '../../evidence/open.tsx'
import { api } from '../../lib/api.ts'
import { useSay } from '../../lib/language.ts'
import { go } from '../../lib/navigation.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Field, TextArea } from '../../ui/inputs.tsx'
import { Card, Row, Section, Stack } from '../../ui/layout.tsx'
import { Banner, FailureBanner } from '../../ui/status.tsx'
import { SkillRow } from '../list/skill-row.tsx'
import styles from '../skills.module.css'
import { CHANGES } from '../use-library.ts'
import type { SkillProps } from './skill-view.tsx'

/** Answers "Why wasn't it used?" for a request that the owner types. */
export function Explain({ skill, skillRef }: SkillProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const [typed, setTyped] = useState('')
  const request = useDeferredValue(typed.trim())
  const { data, failure } = useQuery(api.skills.explain, { ...skillRef, request }, CHANGES)
  const isOffered = data?.verdict === 'offered'
  return (
    <Stack gap={16}>
      <Field label={t('skills.explain.request')} hint={t('skills.explain.hint')}>
        <TextArea rows={2} value={typed} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      <FailureBanner failure={failure} />
      <div role="status">
        {data && (request || !isOffered) && <Banner tone={isOffered ? 'accent' : 'warning'}>{say(data.reason)}</Banner>}
      </div>
      {data && request && data.best.length > 0 && (
        <Section
          title={t('skills.explain.best')}
          hint={data.rank ? t('skills.explain.rank', { rank: data.rank }) : t('skills.explain.unranked')}
        >
          <Card>
            {data.best.map((match, index) => (
              <button
                key={match.path}
                type="button"
                className={styles.match}
                aria-current={match.path === skill.path}
                onClick={() => go('skills', { path: match.path })}
              >
                <span className="muted">{index + 1}</span>
                <SkillRow skill={match} />
              </button>
            ))}
          </Card>
        </Section>
      )}
      {request && isOffered && (
        <Row>
          <Button
            icon={ListChecks}
            onClick={() =>
              openCheckDialog({ agentId: skillRef.agentId, prompt: request, expect: { selects_skill: [skill.name] } })
            }
          >
            {t('skills.explain.saveCheck')}
          </Button>
        </Row>
      )}
    </Stack>
  )
}
