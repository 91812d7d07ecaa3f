import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Switch } from '../../ui/inputs.tsx'
import { Card, Section, SettingRow } from '../../ui/layout.tsx'
import { FactList } from '../../ui/lists.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import { Needs } from '../needs.tsx'
import { CHANGES } from '../use-library.ts'
import type { SkillRef } from '../viewpoint.ts'
import { Secrets } from './secrets.tsx'
import type { SkillProps } from './skill-view.tsx'

type SwitchName = Parameters<typeof api.skills.setSwitch>[0]['switch']

export function SkillSwitch({ skillRef, name, on }: { skillRef: SkillRef; name: SwitchName; on: boolean }): ReactNode {
  const { t } = useTranslation()
  const set = (next: boolean): void => void attempt(() => api.skills.setSwitch({ ...skillRef, switch: name, on: next }))
  return <Switch label={t(`skills.switches.${name}`)} value={on} onChange={set} />
}

/** How the skill is offered, what it brings, and what it may reach. */
export function Usage(props: SkillProps): ReactNode {
  const { t } = useTranslation()
  const { skill, skillRef } = props
  const switches = (['pinned', 'preloaded', 'modelInvocable'] as const).filter(
    (name) => name !== 'modelInvocable' || skill.userOnly,
  )
  return (
    <>
      {skill.status !== 'shadowed' && (
        <Card>
          {switches.map((name) => (
            <SettingRow key={name} title={t(`skills.switches.${name}`)} hint={t(`skills.switchHints.${name}`)}>
              <SkillSwitch skillRef={skillRef} name={name} on={skill[name]} />
            </SettingRow>
          ))}
        </Card>
      )}
      {skill.tools.length > 0 && (
        <Section title={t('skills.tools')} hint={t('skills.toolsHint')}>
          <Card>
            {skill.tools.map(({ name, description }) => (
              <SettingRow key={name} title={<code>{name}</code>} hint={description} />
            ))}
          </Card>
        </Section>
      )}
      {skill.hasCode ? (
        <CodeAccess {...props} />
      ) : (
        skill.scope !== 'mcp' && <Secrets skillPath={skill.path} wanted={[]} />
      )}
      <Details {...props} />
    </>
  )
}

function CodeAccess({ skill, skillRef }: SkillProps): ReactNode {
  const { t } = useTranslation()
  const { data, failure } = useQuery(api.skills.reviewCode, skillRef, CHANGES)
  return (
    <>
      <Section title={t('skills.access')} hint={t('skills.accessHint')}>
        <FailureBanner failure={failure} />
        {data && <Needs {...data} />}
      </Section>
      <Secrets skillPath={skill.path} wanted={data?.needs.secrets ?? []} />
    </>
  )
}

function Details({ skill, skillRef }: SkillProps): ReactNode {
  const { t } = useTranslation()
  const { data: source } = useQuery(api.skills.sourceOf, skillRef, CHANGES)
  const { name: _name, description: _description, tools: _tools, needs: _needs, ...rest } = skill.frontmatter
  const rows = [...(source ? [[t('skills.source'), source] as const] : []), ...Object.entries(rest)]
  if (rows.length === 0) return null
  return (
    <Section title={t('skills.details')}>
      <FactList facts={rows.map(([key, value]) => [key, textOf(value)])} />
    </Section>
  )
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value
  if (Array.isArray(value)) return value.map(textOf).join(', ')
  return Object.entries(value ?? {})
    .map(([key, inner]) => `${key}: ${textOf(inner)}`)
    .join('\n')
}
