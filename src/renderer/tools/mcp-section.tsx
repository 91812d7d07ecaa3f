import { KeyRound, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { McpServerSummary } from '../../shared/contract/tools.ts'
import { openReview } from '../agent/review/open-review.tsx'
import { api } from '../lib/api.ts'
import { attempt, useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { askText } from '../ui/ask.tsx'
import { Button, CopyButton } from '../ui/button.tsx'
import { Row, Section, SettingRow, Stack } from '../ui/layout.tsx'
import { RemoveButton, Rows } from '../ui/lists.tsx'
import { Badge, Banner, FailureBanner } from '../ui/status.tsx'
import { Literal } from './literal.tsx'
import styles from './tools.module.css'
import { useSignIn } from './use-sign-in.ts'

const SAMPLE_CONFIG = `{
  "mcpServers": {
    "notes": { "command": "npx", "args": ["-y", "…"] }
  }
}`

export function McpSection({ agentId }: { agentId: string }): ReactNode {
  const { t } = useTranslation()
  const servers = useQuery(api.tools.mcpServers, { agentId }, ['agents.committed', 'settings.secretsChanged'])
  async function add(): Promise<void> {
    let proposalId: string | undefined
    await askText({
      title: t('tools.settings.addServers'),
      label: t('tools.settings.config'),
      hint: t('tools.settings.configHint'),
      kind: 'code',
      placeholder: SAMPLE_CONFIG,
      action: t('common.continue'),
      submit: async (config) => ({ proposalId } = await api.tools.addMcpServers({ agentId, config })),
    })
    if (proposalId) await openReview(proposalId, { transient: true })
  }
  const action = (
    <Button icon={Plus} onClick={add}>
      {t('tools.settings.addServers')}
    </Button>
  )
  return (
    <Section title={t('tools.settings.servers')} hint={t('tools.settings.serversHint')} action={action}>
      <FailureBanner failure={servers.failure} />
      <Rows empty={t('tools.settings.noServers')}>
        {servers.data?.map((server) => (
          <ServerRow key={`${agentId}/${server.name}`} agentId={agentId} server={server} />
        ))}
      </Rows>
    </Section>
  )
}

function ServerRow({ agentId, server }: { agentId: string; server: McpServerSummary }): ReactNode {
  const { t } = useTranslation()
  const { name, target, disabled, secrets } = server
  const test = useAction()
  const signIn = useSignIn({ agentId, name })
  const [count, setCount] = useState<number>()
  const runTest = (): Promise<void> =>
    test.run(async () => {
      setCount(undefined)
      setCount((await api.tools.testMcpServer({ agentId, name })).tools.length)
    })
  async function changeSignIn(): Promise<void> {
    // What the last test found no longer holds.
    await test.run(async () => setCount(undefined))
    await (server.signIn === 'in' ? attempt(() => api.tools.signOutOfMcpServer({ agentId, name })) : signIn.start())
  }
  const setSecret = (secret: string): Promise<void> =>
    askText({
      title: t('tools.settings.setSecret', { name: secret }),
      label: t('tools.settings.value'),
      kind: 'secret',
      action: t('common.save'),
      submit: (value) => api.tools.setMcpSecret({ agentId, server: name, name: secret, value }),
    })
  return (
    <div role="group" aria-label={name}>
      <SettingRow title={name} hint={<Literal>{target}</Literal>}>
        {secrets.some(({ isSet }) => !isSet) && <Badge tone="warning">{t('tools.settings.needsSecret')}</Badge>}
        {server.signIn === 'in' && <Badge tone="success">{t('mcp.signIn.done')}</Badge>}
        {(server.signIn === 'in' || (server.signIn && !disabled)) && (
          <Button busy={signIn.busy} onClick={changeSignIn}>
            {t(server.signIn === 'in' ? 'mcp.signIn.out' : 'mcp.signIn.action')}
          </Button>
        )}
        {disabled ? (
          <Badge>{t('tools.settings.off')}</Badge>
        ) : (
          <Button busy={test.busy} onClick={runTest}>
            {t('tools.settings.test')}
          </Button>
        )}
        <RemoveButton name={name} remove={() => api.tools.removeMcpServer({ agentId, name })} />
      </SettingRow>
      <Stack gap={8} className={styles.details}>
        {secrets.length > 0 && (
          <Row wrap>
            {secrets.map((secret) => (
              <Button key={secret.name} small icon={KeyRound} onClick={() => setSecret(secret.name)}>
                {t(secret.isSet ? 'tools.settings.changeSecret' : 'tools.settings.setSecret', { name: secret.name })}
              </Button>
            ))}
          </Row>
        )}
        {count !== undefined && <Banner tone="success">{t('tools.settings.works', { count })}</Banner>}
        {signIn.link && (
          <Banner
            action={
              <Row gap={2}>
                <CopyButton label={t('mcp.link.copy')} text={signIn.link} />
                <Button small onClick={signIn.cancel}>
                  {t('common.cancel')}
                </Button>
              </Row>
            }
          >
            {t('mcp.signIn.waiting')}
          </Banner>
        )}
        {test.failure?.key === 'mcp.errors.needsSignIn' ? (
          <Banner tone="warning">{t('mcp.signIn.needed')}</Banner>
        ) : (
          <FailureBanner failure={test.failure ?? signIn.failure} />
        )}
      </Stack>
    </div>
  )
}
