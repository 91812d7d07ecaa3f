import { FileArchive, FolderOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import { onDemand } from '../lib/on-demand.tsx'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'
import styles from './importing.module.css'

const AgentDialog = onDemand(() => import('./agent-dialog.tsx'))
const ChatsDialog = onDemand(() => import('./chats-dialog.tsx'))

export function ImportSection(): ReactNode {
  const { t } = useTranslation()
  const { data: found, failure } = useQuery(api.importing.find, undefined)
  const [reading, setReading] = useState<string>()

  async function open(source: string | undefined): Promise<void> {
    if (!source) return
    setReading(source)
    const held = await attempt(() => api.importing.inspect({ source }))
    setReading(undefined)
    if (held?.kind === 'agent') await openDialog((close) => <AgentDialog contents={held} onClose={close} />)
    else if (held) await openDialog((close) => <ChatsDialog {...held} onClose={close} />)
  }

  const pickFolder = (
    <Button icon={FolderOpen} onClick={() => api.desktop.pickFolder().then(open)}>
      {t('shell.pickFolder')}
    </Button>
  )
  return (
    <>
      <Section title={t('importing.agents.title')} hint={t('importing.agents.hint')}>
        <FailureBanner failure={failure} />
        <Card>
          {found?.map(({ product, source }) => (
            <SettingRow key={source} title={product} hint={<span className={styles.path}>{source}</span>}>
              <Button
                aria-label={t('importing.intent', { product })}
                busy={reading === source}
                onClick={() => open(source)}
              >
                {t('importing.agents.choose')}
              </Button>
            </SettingRow>
          ))}
          <SettingRow
            title={t(found?.length === 0 ? 'importing.agents.none' : 'importing.agents.elsewhere')}
            hint={t('importing.agents.known')}
          >
            {pickFolder}
          </SettingRow>
        </Card>
      </Section>
      <Section title={t('importing.chats.title')} hint={t('importing.chats.hint')}>
        <Card>
          <SettingRow title={t('importing.chats.file')} hint={t('importing.chats.fileHint')}>
            <Button icon={FileArchive} onClick={() => api.desktop.pickFile({ extensions: ['zip', 'json'] }).then(open)}>
              {t('importing.chats.pick')}
            </Button>
          </SettingRow>
        </Card>
      </Section>
    </>
  )
}
