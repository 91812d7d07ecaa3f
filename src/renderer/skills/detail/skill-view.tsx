import { FolderOpen, MessageSquarePlus, Pencil, RefreshCw, ShieldOff, Trash2, Wrench } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { SkillDetail } from '../../../shared/contract/skills.ts'
import { api } from '../../lib/api.ts'
import { go, useNavigation } from '../../lib/navigation.ts'
import { revealFile } from '../../lib/open-file.ts'
import { lastPartOf } from '../../lib/paths.ts'
import { startChatWith } from '../../lib/start-chat.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Segmented } from '../../ui/inputs.tsx'
import { Page, PaneHeader, Row, Stack } from '../../ui/layout.tsx'
import { Markdown } from '../../ui/markdown/markdown.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Badge, FailureBanner, Loading, Spinner } from '../../ui/status.tsx'
import { conclude } from '../dialogs/conclude.tsx'
import { descriptionOf } from '../description.ts'
import { openEditor } from '../dialogs/edit-dialog.tsx'
import { reviewUninstall } from '../review.ts'
import styles from '../skills.module.css'
import { StatusBadge } from '../status-badge.tsx'
import { CHANGES } from '../use-library.ts'
import type { SkillRef } from '../viewpoint.ts'
import { Attention } from './attention.tsx'
import { Explain } from './explain.tsx'
import { Files } from './files.tsx'
import { SkillSwitch, Usage } from './usage.tsx'

const TABS = ['instructions', 'usage', 'files', 'explain'] as const

export interface SkillProps {
  skill: SkillDetail
  skillRef: SkillRef
}

export function SkillView({ skillRef: asked, whenGone }: { skillRef: SkillRef; whenGone: ReactNode }): ReactNode {
  const { t } = useTranslation()
  const [chosenTab, setTab] = useState<(typeof TABS)[number]>('instructions')
  const { data: skill, failure, loading } = useQuery(api.skills.get, asked, CHANGES)
  // A skill that was opened by its name is followed by its folder, which a new name does not change.
  const path = loading ? undefined : skill?.path
  useEffect(() => {
    const { screen, places } = useNavigation.getState()
    if (path && screen === 'skills' && places.skills.name === asked.skill) go('skills', { path })
  }, [path, asked.skill])
  if (failure?.kind === 'not-found') return whenGone
  if (!skill)
    return failure ? (
      <Page>
        <FailureBanner failure={failure} />
      </Page>
    ) : (
      <Loading />
    )

  const tabs = TABS.filter((name) => skill.scope !== 'mcp' || name === 'usage' || name === 'explain')
  const tab = tabs.includes(chosenTab) ? chosenTab : 'usage'
  // While the next skill loads, every action must still go to the one that is shown.
  const props = { skill, skillRef: { ...asked, skill: skill.path } }
  return (
    <>
      <Header key={`header ${skill.path}`} {...props} />
      <Page key={skill.path}>
        <Stack gap={10}>
          {skill.description && <p className={styles.description}>{descriptionOf(skill)}</p>}
          <Row gap={6}>
            <StatusBadge status={skill.status} />
            <Badge>{t(`skills.scopes.${skill.scope}`)}</Badge>
            {skill.plugin && <Badge>{t('plugins.badge', { name: skill.plugin })}</Badge>}
            {skill.isCommand && <Badge>{t('plugins.command')}</Badge>}
            {['project', 'user', 'extra'].includes(skill.scope) && (
              <Badge title={t('skills.unversionedHint')}>{t('skills.unversioned')}</Badge>
            )}
            {!skill.modelInvocable && (
              <Badge title={t('skills.switchHints.modelInvocable')}>{t('skills.userOnly')}</Badge>
            )}
            {skill.scope !== 'builtin' && (
              <span className={`truncate ${styles.small}`} title={skill.path}>
                {skill.path}
              </span>
            )}
          </Row>
          <Attention {...props} />
        </Stack>
        <Segmented
          className={styles.tabs}
          label={t('skills.tabs.label')}
          value={tab}
          options={tabs.map((value) => ({ value, label: t(`skills.tabs.${value}`) }))}
          onChange={(value) => setTab(value)}
        />
        {tab === 'instructions' &&
          (skill.body.trim() ? (
            <Markdown isFile text={skill.body} />
          ) : (
            <p className="muted">{t('skills.noInstructions')}</p>
          ))}
        {tab === 'usage' && <Usage {...props} />}
        {tab === 'files' && <Files {...props} />}
        {tab === 'explain' && <Explain {...props} />}
      </Page>
    </>
  )
}

function Header({ skill, skillRef }: SkillProps): ReactNode {
  const { t } = useTranslation()
  const [updating, setUpdating] = useState(false)
  const { data: source } = useQuery(api.skills.sourceOf, skillRef, CHANGES)
  const { agentId, cwd, isScratch } = skillRef
  const isOnDisk = skill.scope !== 'mcp'

  async function update(): Promise<void> {
    setUpdating(true)
    const outcome = await api.skills.update(skillRef).finally(() => setUpdating(false))
    await conclude(outcome, (prefer) => api.skills.update({ ...skillRef, prefer }))
  }
  const uninstall = async (): Promise<boolean> =>
    reviewUninstall(await api.skills.uninstall(skillRef), skill.plugin ?? skill.name)
  const startChat = (): Promise<void> =>
    startChatWith(`/${skill.isCommand ? '' : 'use '}${skill.name} `, { agentId, cwd: isScratch ? undefined : cwd })
  const isInScratch = isScratch && skill.scope === 'project'
  const canDistrust = skill.trusted === true && skill.scope !== 'builtin'

  return (
    <PaneHeader title={<span title={skill.name}>{skill.name}</span>}>
      {updating && <Spinner />}
      {skill.status === 'ready' && skill.userInvocable && !isInScratch && (
        <Button icon={MessageSquarePlus} onClick={() => attempt(startChat)}>
          {t('skills.use')}
        </Button>
      )}
      {isOnDisk && skill.scope !== 'builtin' && (
        <Button icon={Pencil} onClick={() => attempt(() => openEditor(skillRef, lastPartOf(skill.file)))}>
          {t('common.edit')}
        </Button>
      )}
      {!isOnDisk && (
        <Button icon={Wrench} onClick={() => go('settings', { section: 'tools', agentId })}>
          {t('tools.settings.servers')}
        </Button>
      )}
      {(isOnDisk || canDistrust) && (
        <Menu
          items={[
            isOnDisk && {
              label: t('common.reveal'),
              icon: FolderOpen,
              onSelect: () => revealFile(skill.file),
            },
            !!source && {
              label: skill.plugin ? t('plugins.updateWhole', { name: skill.plugin }) : t('skills.update'),
              icon: RefreshCw,
              disabled: updating,
              onSelect: () => attempt(update),
            },
            canDistrust && {
              label: t('skills.trust.revoke'),
              icon: ShieldOff,
              onSelect: () => attempt(() => api.skills.distrust(skillRef)),
            },
            skill.scope === 'agent' && {
              label: skill.plugin ? t('plugins.uninstallWhole', { name: skill.plugin }) : t('skills.uninstall'),
              icon: Trash2,
              danger: true,
              onSelect: () => attempt(uninstall),
            },
          ]}
        />
      )}
      {(skill.status === 'ready' || skill.status === 'disabled') && (
        <span className={styles.enabled} title={t('skills.switches.enabled')}>
          <SkillSwitch skillRef={skillRef} name="enabled" on={skill.status === 'ready'} />
        </span>
      )}
    </PaneHeader>
  )
}
