import { Plus, SearchX } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
import { fail } from '../../../shared/errors.ts'
import { api } from '../../lib/api.ts'
import { usePlace } from '../../lib/navigation.ts'
import { useQuery } from '../../lib/use-query.ts'
import { askText } from '../../ui/ask.tsx'
import { IconButton } from '../../ui/button.tsx'
import { SearchInput } from '../../ui/inputs.tsx'
import { Row, Stack } from '../../ui/layout.tsx'
import { ListBox } from '../../ui/list-box.tsx'
import { ListTools, RowText } from '../../ui/lists.tsx'
import { Badge, EmptyState, FailureBanner } from '../../ui/status.tsx'
import styles from '../agent.module.css'
import { show, type TabProps } from '../place.ts'
import { draftKey, setDraft, useDrafts } from './drafts.ts'
import { describeFile, FIRST_FILE, GROUPS, groupOf, PRINCIPLES } from './file-kinds.ts'

/** It stays while another tab or screen is shown. */
const useSearch = create(() => '')

export function FileList({ agent }: TabProps): ReactNode {
  const { t } = useTranslation()
  const { path: selected = FIRST_FILE } = usePlace('agent')
  const query = useSearch()
  const { data: stored, failure } = useQuery(api.agents.files, { agentId: agent.id, commit: agent.commit })
  const drafts = useDrafts()
  const paths = useMemo(() => {
    const prefix = draftKey(agent.id, '')
    const drafted = Object.keys(drafts).flatMap((key) =>
      drafts[key] && key.startsWith(prefix) ? key.slice(prefix.length) : [],
    )
    const groups = Object.groupBy(new Set([...(stored ? [...stored, PRINCIPLES] : []), ...drafted]), groupOf)
    return GROUPS.flatMap((group) => groups[group] ?? []).filter((path) =>
      `${path} ${describeFile(t, path).name}`.toLowerCase().includes(query.trim().toLowerCase()),
    )
  }, [stored, drafts, agent.id, query, t])

  const addMemory = (): Promise<void> =>
    askText({
      title: t('agent.files.newMemory'),
      label: t('agent.files.topic'),
      hint: t('agent.files.topicHint'),
      action: t('agent.agents.createAction'),
      async submit(topic) {
        const name = topic
          .replace(/\.md$/i, '')
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu)
          ?.join('-')
        if (!name) throw fail('invalid', 'agent.files.badTopic')
        const path = `memory/${name}.md`
        if (!stored?.includes(path) && !drafts[draftKey(agent.id, path)]) {
          setDraft(agent.id, path, { text: `# ${topic}\n\n- `, baseCommit: agent.commit })
        }
        useSearch.setState('')
        show({ path })
      },
    })

  return (
    <>
      <ListTools>
        <Row gap={4}>
          <Stack className={styles.grow}>
            <SearchInput
              label={t('agent.files.search')}
              value={query}
              onChange={(typed) => useSearch.setState(typed)}
            />
          </Stack>
          <IconButton icon={Plus} label={t('agent.files.newMemory')} onClick={addMemory} />
        </Row>
      </ListTools>
      <FailureBanner failure={failure} />
      {stored && paths.length === 0 ? (
        <EmptyState icon={SearchX} title={t('common.noMatches')} />
      ) : (
        <ListBox
          label={t('agent.tabs.files')}
          items={paths}
          keyOf={(path) => path}
          selected={selected}
          onSelect={(path) => show({ path })}
          groupOf={(path) => t(`agent.files.groups.${groupOf(path)}`)}
        >
          {(path) => (
            <>
              <RowText title={describeFile(t, path).name} />
              {drafts[draftKey(agent.id, path)] && <Badge tone="accent">{t('agent.files.edited')}</Badge>}
            </>
          )}
        </ListBox>
      )}
    </>
  )
}
