import { FileLock, LockKeyhole } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import { useQuery } from '../lib/use-query.ts'
import { askText, confirmRemoval } from '../ui/ask.tsx'
import { Row, Section, SettingRow } from '../ui/layout.tsx'
import { EditButton, RemoveButton, Rows } from '../ui/lists.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'

const LOOKS = {
  keychain: { tone: 'success', icon: LockKeyhole },
  locked: { tone: 'warning', icon: LockKeyhole },
  file: { tone: 'neutral', icon: FileLock },
} as const

export function KeysSection(): ReactNode {
  const { t } = useTranslation()
  const { data, failure } = useQuery(api.settings.secrets, undefined, ['settings.secretsChanged'])
  if (!data) return <FailureBanner failure={failure} />
  return (
    <>
      <Section title={t('settings.keys.where')} hint={t('settings.keys.never')}>
        <Banner {...LOOKS[data.storage]}>{t(`system.keysIn.${data.storage}`, { file: data.file })}</Banner>
        {data.storage === 'keychain' && data.unencrypted > 0 && (
          <Banner tone="warning" icon={FileLock}>
            {t('system.unencryptedKeys', { count: data.unencrypted, file: data.file })}
          </Banner>
        )}
      </Section>
      <Section title={t('settings.keys.named')} hint={t('settings.keys.namedHint')}>
        <Rows empty={t('common.noneYet')}>
          {data.names.map((name) => (
            <SecretRow key={name} name={name} />
          ))}
        </Rows>
      </Section>
    </>
  )
}

/** Stored names are `skill:<variable>:<folder>` and `mcp:<agent>:<server>:<variable>`. */
const OWNED_NAMES = {
  skill: /^skill:(?<variable>\w+):(?<owner>.+)$/,
  mcp: /^mcp:[^:]+:(?<owner>.+):(?<variable>[^:]+)$/,
}

function SecretRow({ name }: { name: string }): ReactNode {
  const { t } = useTranslation()
  const kind = name.startsWith('mcp:') ? 'mcp' : 'skill'
  const { variable = name, owner } = OWNED_NAMES[kind].exec(name)?.groups ?? {}
  const hint = owner && t(`settings.keys.of.${kind}`, { owner })

  function replace(): Promise<void> {
    return askText({
      title: t('common.editNamed', { name: variable }),
      label: t('settings.keys.newValue'),
      kind: 'secret',
      action: t('common.save'),
      submit: (value) => api.settings.setSecret({ name, value }),
    })
  }

  async function remove(): Promise<void> {
    if (await confirmRemoval(variable, t('settings.keys.removeBody'))) await api.settings.deleteSecret({ name })
  }

  return (
    <SettingRow title={<code>{variable}</code>} hint={hint}>
      <Row gap={2}>
        <EditButton name={variable} edit={replace} />
        <RemoveButton name={variable} remove={remove} />
      </Row>
    </SettingRow>
  )
}
