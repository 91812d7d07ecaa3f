import { type ReactNode, useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { FoundSkill, InstallPreview } from '../../../shared/contract/skill-management.ts'
import { api } from '../../lib/api.ts'
import { go } from '../../lib/navigation.ts'
import { attempt, useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Checkbox, TextInput } from '../../ui/inputs.tsx'
import { Frame, Row, Spacer, Stack } from '../../ui/layout.tsx'
import { ListBox } from '../../ui/list-box.tsx'
import { Badge, Banner, FailureBanner, Loading } from '../../ui/status.tsx'
import { review } from '../review.ts'
import { conclude } from './conclude.tsx'
import styles from './dialogs.module.css'
import { Inspector } from './inspector.tsx'

export function ChooseDialog({
  agentId,
  preview,
  close,
}: {
  agentId: string
  preview: InstallPreview
  close(): void
}): ReactNode {
  const { t } = useTranslation()
  const { previewId, skills, source, kind, unusable } = preview
  const several = skills.length > 1
  const [shown, setShown] = useState(skills[0])
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set(several ? [] : skills.map(({ path }) => path)))
  const { run, busy, failure } = useAction()

  async function install(): Promise<void> {
    const request = { previewId, paths: [...chosen] }
    const outcome = await api.skills.install(request)
    close()
    const applied = await attempt(() => conclude(outcome, (prefer) => api.skills.install({ ...request, prefer })))
    // Its page says what is left to do, such as trusting its code.
    if (applied) go('skills', { name: skills.find(({ path }) => chosen.has(path))?.installAs })
  }
  async function attach(): Promise<void> {
    const proposal = await api.skills.attachFolder({ agentId, folder: source })
    close()
    await review(proposal)
  }

  const footer = (
    <>
      {several && kind === 'folder' && (
        <Button title={t('skills.folders.explain')} onClick={() => run(attach)}>
          {t('skills.install.attachInstead')}
        </Button>
      )}
      <Spacer />
      <Button onClick={() => close()}>{t('common.cancel')}</Button>
      <Button variant="primary" busy={busy} disabled={chosen.size === 0} onClick={() => run(install)}>
        {chosen.size > 1 ? t('skills.install.reviewMany', { count: chosen.size }) : t('skills.install.review')}
      </Button>
    </>
  )
  return (
    <Dialog
      size="large"
      title={t('skills.install.found', { count: skills.length })}
      footer={footer}
      onClose={() => close()}
    >
      <p className={`muted truncate ${styles.source}`}>{source}</p>
      <div className={styles.columns}>
        {several && <FoundList skills={skills} shown={shown} chosen={chosen} onShow={setShown} onChoose={setChosen} />}
        {shown && <Preview key={shown.path} previewId={previewId} skill={shown} />}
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

interface FoundListProps {
  skills: FoundSkill[]
  shown: FoundSkill | undefined
  chosen: ReadonlySet<string>
  onShow(skill: FoundSkill): void
  onChoose(paths: ReadonlySet<string>): void
}

function FoundList({ skills, shown, chosen, onShow, onChoose }: FoundListProps): ReactNode {
  const { t } = useTranslation()
  const [filter, setFilter] = useState('')
  const matches = useMemo(() => {
    const wanted = filter.trim().toLowerCase()
    return skills.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted))
  }, [skills, filter])
  const matching = new Set(matches.map(({ path }) => path))
  const toggle = (path: string): void => onChoose(chosen.symmetricDifference(new Set([path])))
  return (
    <Stack gap={8} className={styles.found}>
      <TextInput
        type="search"
        aria-label={t('skills.install.filter')}
        placeholder={t('skills.install.filter')}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      <Checkbox
        label={t('skills.install.all', { count: matches.length })}
        value={matches.length > 0 && matching.isSubsetOf(chosen)}
        onChange={(all) => onChoose(all ? chosen.union(matching) : chosen.difference(matching))}
      />
      <Frame>
        <ListBox
          label={t('skills.install.list')}
          items={matches}
          keyOf={({ path }) => path}
          selected={shown?.path}
          onSelect={onShow}
          onKeyDown={(event) => {
            if (event.key !== ' ' || !shown) return
            event.preventDefault()
            toggle(shown.path)
          }}
        >
          {({ path, name, installed }) => (
            <>
              <input
                type="checkbox"
                tabIndex={-1}
                aria-label={name}
                checked={chosen.has(path)}
                onChange={() => toggle(path)}
              />
              <span className="truncate" title={path}>
                {name}
              </span>
              {installed && <Badge>{t('skills.install.installed')}</Badge>}
            </>
          )}
        </ListBox>
      </Frame>
    </Stack>
  )
}

function Preview({ previewId, skill }: { previewId: string; skill: FoundSkill }): ReactNode {
  const { t } = useTranslation()
  const { name, installAs, installed, hasScripts, path } = skill
  const { data, failure } = useQuery(api.skills.previewSkill, { previewId, path })
  return (
    <Stack gap={8} className={styles.fill}>
      <Row>
        <h3 className="truncate">{name}</h3>
        {hasScripts && <Badge tone="warning">{t('skills.install.hasScripts')}</Badge>}
      </Row>
      {installed && <Banner>{t('skills.install.willUpdate')}</Banner>}
      {!installed && installAs !== name && <Banner>{t('skillInstall.cli.renamed', { name, installAs })}</Banner>}
      <FailureBanner failure={failure} />
      {data ? <Inspector {...data} /> : !failure && <Loading />}
    </Stack>
  )
}
