import { Brain, Eraser, FileText, History, MessageSquare, MessageSquarePlus, Pencil, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { FactChange, ListedFact } from '../../../shared/contract/memory.ts'
import { visibleLines } from '../../../shared/hidden-characters.ts'
import { api } from '../../lib/api.ts'
import { startChatWith } from '../../lib/start-chat.ts'
import { attempt } from '../../lib/use-action.ts'
import { askText } from '../../ui/ask.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { SearchInput, SwitchRow } from '../../ui/inputs.tsx'
import { Card, Page, PaneHeader, SettingRow } from '../../ui/layout.tsx'
import { ListBox } from '../../ui/list-box.tsx'
import { ListTools } from '../../ui/lists.tsx'
import { RelativeTime } from '../../ui/relative-time.tsx'
import { EmptyState, FailureBanner, Loading } from '../../ui/status.tsx'
import { showInChat } from '../labels.tsx'
import { show, type TabProps } from '../place.ts'
import styles from './memory.module.css'
import { keyOf, PAGE, useFacts, useMemoryView } from './use-facts.ts'

const topicOf = ({ path, heading }: ListedFact): string => heading ?? path.replace(/^memory\/|\.md$/g, '')

export function MemoryList({ agent }: TabProps): ReactNode {
  const { t } = useTranslation()
  const query = useMemoryView((view) => view.query)
  const { data, failure, facts, selected } = useFacts(agent.id)
  if (!data) return <FailureBanner failure={failure} />
  if (data.total === 0) return null
  const { matching, total } = data
  return (
    <>
      <ListTools>
        <SearchInput
          label={t('recall.memory.search')}
          value={query}
          onChange={(typed) => useMemoryView.setState({ query: typed, limit: PAGE })}
        />
        <small role="status" className={styles.count}>
          {matching < total
            ? t('recall.memory.matching', { matching, total })
            : t('recall.memory.count', { count: total })}
        </small>
      </ListTools>
      <ListBox<ListedFact>
        label={t('agent.tabs.memory')}
        items={facts}
        keyOf={keyOf}
        selected={selected && keyOf(selected)}
        onSelect={(fact) => useMemoryView.setState({ selectedKey: keyOf(fact) })}
        groupOf={({ pinned }) => t(pinned ? 'recall.memory.groups.pinned' : 'recall.memory.groups.others')}
        onNearEnd={() => matching > data.facts.length && useMemoryView.setState({ limit: data.facts.length * 2 })}
      >
        {(fact) => (
          <div className={styles.row}>
            <p dir="auto">{fact.text}</p>
            <small className="truncate">
              {fact.version && (
                <>
                  <RelativeTime time={fact.version.time} /> ·{' '}
                </>
              )}
              {topicOf(fact)}
            </small>
          </div>
        )}
      </ListBox>
    </>
  )
}

export function MemoryPane({ agent }: TabProps): ReactNode {
  const { t } = useTranslation()
  const { data, failure, selected: fact } = useFacts(agent.id)
  if (!data) return !failure && <Loading />
  if (!fact) {
    if (data.total > 0) return <EmptyState icon={SearchX} title={t('common.noMatches')} />
    const teach = (): Promise<void> => startChatWith(t('recall.memory.opening'), { agentId: agent.id })
    return (
      <EmptyState
        icon={Brain}
        title={t('recall.memory.empty')}
        action={
          <Button variant="primary" icon={MessageSquarePlus} onClick={() => attempt(teach)}>
            {t('recall.memory.teach')}
          </Button>
        }
      >
        {t('recall.memory.emptyHint')}
      </EmptyState>
    )
  }

  const { version } = fact
  const change = async (change: FactChange['change']): Promise<void> => {
    await api.agents.changeFact({ agentId: agent.id, fact, change })
    useMemoryView.setState({ selectedKey: keyOf({ ...fact, ...change }) })
  }
  const edit = (): Promise<void> =>
    askText({
      title: t('recall.memory.edit'),
      label: t('recall.memory.fact'),
      initial: fact.text,
      action: t('common.save'),
      submit: (text) => change({ text }),
    })

  return (
    <>
      <PaneHeader title={topicOf(fact)}>
        <Button icon={Pencil} onClick={edit}>
          {t('common.edit')}
        </Button>
        {/* A second click or Enter must not forget the next fact too. */}
        <Button key={keyOf(fact)} icon={Eraser} onClick={() => attempt(() => change({ forget: true }))}>
          {t('recall.memory.forget')}
        </Button>
      </PaneHeader>
      <Page>
        <p className={styles.fact} dir="auto">
          {visibleLines(fact.text)}
        </p>
        <Card>
          <SwitchRow
            label={t('recall.memory.pinTitle')}
            hint={t('recall.memory.pinHint')}
            value={fact.pinned}
            onChange={(pinned) => void attempt(() => change({ pinned }))}
          />
          {version && (
            <SettingRow title={t('recall.memory.learned', { time: new Date(version.time) })} hint={version.summary}>
              {version.chatId && (
                <IconButton icon={MessageSquare} label={t('agent.openChat')} onClick={() => showInChat(version)} />
              )}
              <IconButton
                icon={History}
                label={t('agent.card.inHistory')}
                onClick={() => show({ tab: 'history', commit: version.commit })}
              />
            </SettingRow>
          )}
          <SettingRow title={t('recall.memory.file')} hint={fact.path}>
            <IconButton
              icon={FileText}
              label={t('common.open')}
              onClick={() => show({ tab: 'files', path: fact.path })}
            />
          </SettingRow>
        </Card>
      </Page>
    </>
  )
}
