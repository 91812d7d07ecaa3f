import { type ReactNode, useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ListedPlugin } from '../../../shared/contract/plugins.ts'
import type { FoundSkill, InstallPreview } from '../../../shared/contract/skill-management.ts'
import { api } from '../../lib/api.ts'
import { useSay } from '../../lib/language.ts'
import { go } from '../../lib/navigation.ts'
import { attempt, useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Checkbox, Segmented } from '../../ui/inputs.tsx'
import { Row, Spacer, Stack } from '../../ui/layout.tsx'
import { Badge, Banner, FailureBanner, Loading } from '../../ui/status.tsx'
import { review } from '../review.ts'
import { conclude } from './conclude.tsx'
import styles from './dialogs.module.css'
import { type Found, FoundList, isInstallable } from './found-list.tsx'
import { Inspector } from './inspector.tsx'
import { PluginParts } from './plugin-parts.tsx'

const KINDS = ['plugins', 'skills'] as const

interface ChooseProps {
  agentId: string
  preview: InstallPreview
  /** Turns to the source of a plugin that a marketplace only lists. */
  follow(address: string): Promise<void>
  close(): void
}

/** Where there is only one to choose from, it is chosen. */
function startOf(found: Found[]): { shown?: Found; chosen: ReadonlySet<string> } {
  return {
    shown: found[0],
    chosen: new Set(found.length === 1 ? found.filter(isInstallable).map(({ path }) => path) : []),
  }
}

export function ChooseDialog({ agentId, preview, follow, close }: ChooseProps): ReactNode {
  const { t } = useTranslation()
  const { previewId, source, unusable } = preview
  const byKind = useMemo(() => {
    const listed = preview.listed.map((plugin, index) => ({ ...plugin, path: `listed:${index}` }))
    const plugins: Found[] = [...preview.plugins, ...listed]
    return {
      plugins: plugins.toSorted((a, b) => Number(isInstallable(b)) - Number(isInstallable(a))),
      skills: preview.skills,
    }
  }, [preview])
  const [kind, setKind] = useState<(typeof KINDS)[number]>(byKind.plugins.length > 0 ? 'plugins' : 'skills')
  const found = byKind[kind]
  const several = found.length > 1
  const [{ shown, chosen }, setChoice] = useState(() => startOf(found))
  const [options, setOptions] = useState({ keepBoth: false, opening: true })
  const { run, busy, failure } = useAction()
  const picked = [...preview.plugins, ...preview.skills].filter(({ path }) => chosen.has(path))
  const opening = picked.filter(({ plugin, installed }) => plugin?.hasOpening && !installed)

  async function install(): Promise<void> {
    const request = { previewId, paths: [...chosen], ...options }
    const outcome = await api.skills.install(request)
    close()
    const applied = await attempt(() => conclude(outcome, (prefer) => api.skills.install({ ...request, prefer })))
    const [first] = picked
    const part = first?.plugin && [...first.plugin.parts.skills, ...first.plugin.parts.commands][0]
    const name = first?.plugin ? part && `${first.installAs}:${part}` : first?.installAs
    // Its page says what is left to do, such as trusting its code.
    if (applied && name && !options.keepBoth) go('skills', { name })
  }

  async function attach(): Promise<void> {
    const proposal = await api.skills.attachFolder({ agentId, folder: source })
    close()
    await review(proposal)
  }

  const footer = (
    <>
      {several && kind === 'skills' && preview.kind === 'folder' && (
        <Button title={t('skills.folders.explain')} onClick={() => run(attach)}>
          {t('skills.install.attachInstead')}
        </Button>
      )}
      {opening.length > 0 && (
        <Checkbox
          label={t('plugins.opening', { names: opening.map(({ name }) => name).join(', ') })}
          value={options.opening}
          onChange={(on) => setOptions({ ...options, opening: on })}
        />
      )}
      {picked.some(({ replaces }) => replaces) && (
        <Checkbox
          label={t('plugins.keepBoth')}
          value={options.keepBoth}
          onChange={(keepBoth) => setOptions({ ...options, keepBoth })}
        />
      )}
      <Spacer />
      <Button onClick={close}>{t('common.cancel')}</Button>
      <Button variant="primary" busy={busy} disabled={chosen.size === 0} onClick={() => run(install)}>
        {chosen.size > 1
          ? t(kind === 'plugins' ? 'plugins.reviewMany' : 'skills.install.reviewMany', { count: chosen.size })
          : t('skills.install.review')}
      </Button>
    </>
  )
  return (
    <Dialog
      size="large"
      title={t(kind === 'plugins' ? 'plugins.found' : 'skills.install.found', { count: found.length })}
      footer={footer}
      onClose={close}
    >
      <Row className={styles.source}>
        <p className="muted truncate">{source}</p>
        <Spacer />
        {KINDS.every((one) => byKind[one].length > 0) && (
          <Segmented
            label={t('plugins.kinds.label')}
            value={kind}
            options={KINDS.map((value) => ({ value, label: t(`plugins.kinds.${value}`) }))}
            onChange={(value) => {
              setKind(value)
              setChoice(startOf(byKind[value]))
            }}
          />
        )}
      </Row>
      <div className={styles.columns}>
        {several && (
          <FoundList
            key={kind}
            label={t(kind === 'plugins' ? 'plugins.list' : 'skills.install.list')}
            skills={found}
            shown={shown}
            chosen={chosen}
            onShow={(next) => setChoice((choice) => ({ ...choice, shown: next }))}
            onChoose={(next) => setChoice((choice) => ({ ...choice, chosen: next }))}
          />
        )}
        {shown &&
          ('installAs' in shown ? (
            <Preview key={shown.path} previewId={previewId} skill={shown} keepBoth={options.keepBoth} />
          ) : (
            <Listed key={shown.path} plugin={shown} follow={follow} />
          ))}
      </div>
      {unusable.length > 0 && (
        <p className={`muted truncate ${styles.source}`} title={unusable.join('\n')}>
          {t('skillInstall.unusable', { files: unusable.join(', ') })}
        </p>
      )}
      <FailureBanner failure={failure} />
    </Dialog>
  )
}

function Preview({
  previewId,
  skill,
  keepBoth,
}: {
  previewId: string
  skill: FoundSkill
  keepBoth: boolean
}): ReactNode {
  const { t } = useTranslation()
  const { name, description, installAs, installed, replaces, hasScripts, path, plugin } = skill
  const { data, failure } = useQuery(api.skills.previewSkill, { previewId, path })
  return (
    <Stack gap={8} className={styles.fill}>
      <Row>
        <h3 className="truncate">{name}</h3>
        {hasScripts && <Badge tone="warning">{t('skills.install.hasScripts')}</Badge>}
      </Row>
      {plugin && description && <p className={`muted ${styles.about}`}>{description}</p>}
      {plugin && <PluginParts {...plugin} />}
      {installed && !replaces && <Banner>{t('skills.install.willUpdate')}</Banner>}
      {replaces && !keepBoth && <Banner>{t('plugins.replaces', { name, source: replaces })}</Banner>}
      {!installed && installAs !== name && <Banner>{t('skillInstall.cli.renamed', { name, installAs })}</Banner>}
      <FailureBanner failure={failure} />
      {data ? <Inspector {...data} /> : !failure && <Loading />}
    </Stack>
  )
}

function Listed({ plugin, follow }: { plugin: ListedPlugin } & Pick<ChooseProps, 'follow'>): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { run, busy, failure } = useAction()
  const { name, description, address, whyNot } = plugin
  const action = address && (
    <Button small busy={busy} onClick={() => run(() => follow(address))}>
      {t('plugins.open')}
    </Button>
  )
  return (
    <Stack gap={8} className={styles.fill}>
      <h3 className="truncate">{name}</h3>
      {description && <p className="muted">{description}</p>}
      {whyNot ? (
        <Banner tone="warning">{say(whyNot)}</Banner>
      ) : (
        <Banner action={action}>{t('plugins.keptAt', { address })}</Banner>
      )}
      <FailureBanner failure={failure} />
    </Stack>
  )
}
