import { ListChecks, Pencil, Play, Plus, SearchCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
import type { AgentSummary } from '../../shared/contract/agents.ts'
import type { CheckFile, CheckResult } from '../../shared/contract/evidence.ts'
import { costOf } from '../../shared/evidence-text.ts'
import { show, type TabProps } from '../agent/place.ts'
import { api } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { usePlace } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Page, PaneHeader, Row, Section, Spacer, Stack } from '../ui/layout.tsx'
import { ListBox } from '../ui/list-box.tsx'
import { ListTools, RowText } from '../ui/lists.tsx'
import { Banner, EmptyState, FailureBanner } from '../ui/status.tsx'
import styles from './evidence.module.css'
import { assertionsOf } from './expectation-fields.tsx'
import { openBisect, openCheckDialog } from './open.tsx'
import { Findings, OutcomeColumn, RunProgress, StateBadge } from './outcome.tsx'
import { type Run, useRun } from './use-run.ts'

/** The last results by the version that they hold for, and then by name. */
const useResults = create<Record<string, Record<string, CheckResult> | undefined>>(() => ({}))

interface Checks {
  files: CheckFile[] | undefined
  selected: CheckFile | undefined
  results: Record<string, CheckResult | undefined>
  run: Run<CheckResult[]>
  start(names?: string[]): void
  add(): Promise<void>
}

function useChecks({ id: agentId, commit }: AgentSummary): Checks {
  const { check } = usePlace('agent')
  const { data: files } = useQuery(api.evidence.checks, { agentId }, ['agents.committed'])
  const run = useRun<CheckResult[]>()
  return {
    files,
    selected: files?.find(({ name }) => name === check) ?? files?.[0],
    results: useResults((all) => all[commit]) ?? {},
    run,
    start: (names) =>
      run.start(async (runId) => {
        const results = await api.evidence.runChecks({ runId, agentId, names })
        const byName = Object.fromEntries(results.map((result) => [result.name, result]))
        useResults.setState((all) => ({ [commit]: { ...all[commit], ...byName } }))
        return results
      }),
    add: () => openCheckDialog({ agentId, prompt: '', expect: {} }),
  }
}

export function CheckList({ agent }: TabProps): ReactNode {
  const { t } = useTranslation()
  const { files, selected, results, run, start, add } = useChecks(agent)
  if (!files?.length) return null
  return (
    <>
      <ListTools>
        {run.runId ? (
          <RunProgress
            run={run}
            label={t('evidence.checks.running', { done: run.progress?.done ?? 0, total: files.length })}
          />
        ) : (
          <Row>
            <Button icon={Play} onClick={() => start()}>
              {t('evidence.checks.runAll')}
            </Button>
            {run.value && (
              <small className="muted truncate">
                {costOf(
                  t,
                  run.value.map(({ usage }) => usage),
                )}
              </small>
            )}
            <Spacer />
            <IconButton icon={Plus} label={t('evidence.checks.new')} onClick={add} />
          </Row>
        )}
        <FailureBanner failure={run.failure} />
      </ListTools>
      <ListBox
        label={t('agent.tabs.checks')}
        items={files}
        keyOf={({ path }) => path}
        selected={selected?.path}
        onSelect={({ name }) => show({ check: name })}
      >
        {(file) => {
          const state = 'problem' in file ? 'error' : results[file.name]?.status
          return (
            <>
              <RowText title={file.name}>{'check' in file && file.check.prompt}</RowText>
              {state && <StateBadge state={state} />}
            </>
          )
        }}
      </ListBox>
    </>
  )
}

export function CheckPane({ agent }: TabProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { files, selected: file, results, run, start, add } = useChecks(agent)
  if (!files) return null
  if (!file) {
    return (
      <EmptyState
        icon={ListChecks}
        title={t('evidence.checks.none')}
        action={
          <Button variant="primary" icon={Plus} onClick={add}>
            {t('evidence.checks.new')}
          </Button>
        }
      >
        {t('evidence.checks.noneHint')}
      </EmptyState>
    )
  }
  const result = results[file.name]
  return (
    <>
      <PaneHeader title={file.name}>
        <Button icon={Pencil} onClick={() => show({ tab: 'files', path: file.path })}>
          {t('common.edit')}
        </Button>
        <Button icon={Play} busy={Boolean(run.runId)} disabled={'problem' in file} onClick={() => start([file.name])}>
          {t('evidence.checks.run')}
        </Button>
      </PaneHeader>
      <Page>
        <FailureBanner failure={run.failure} />
        {result?.status === 'failed' && (
          <Banner
            tone="warning"
            action={
              <Button small icon={SearchCheck} onClick={() => openBisect({ agentId: agent.id, check: file.name })}>
                {t('evidence.bisect.title')}
              </Button>
            }
          >
            {t('evidence.checks.failing')}
          </Banner>
        )}
        {'problem' in file ? (
          <Banner tone="danger">{say(file.problem)}</Banner>
        ) : (
          <Section title={t('evidence.checks.prompt')}>
            <p className={styles.quote}>{file.check.prompt}</p>
          </Section>
        )}
        {'check' in file && !result?.trial && (
          <Section title={t('evidence.wish.legend')}>
            <Findings findings={assertionsOf(file.check.expect)} />
          </Section>
        )}
        {result && 'check' in file && (
          <Stack gap={6}>
            <OutcomeColumn title={t('evidence.sides.current')} outcome={result} />
            <small className="muted">{costOf(t, [result.usage])}</small>
          </Stack>
        )}
      </Page>
    </>
  )
}
