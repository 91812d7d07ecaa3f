import { Archive, HeartPulse, Import, KeyRound, SlidersHorizontal, Sparkles, Undo2, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { ImportSection } from '../importing/import-section.tsx'
import { go, usePlace } from '../lib/navigation.ts'
import { ToolsSettings } from '../tools/tools-settings.tsx'
import { Page, PaneHeader } from '../ui/layout.tsx'
import { ListBox } from '../ui/list-box.tsx'
import { SplitView } from '../ui/split-view.tsx'
import { BackupSection } from './backup-section.tsx'
import { GeneralSection } from './general-section.tsx'
import { HealthSection } from './health-section.tsx'
import { KeysSection } from './keys-section.tsx'
import { ModelsSection } from './models-section.tsx'
import styles from './settings.module.css'
import { UndoSection } from './undo-section.tsx'

const SECTIONS = [
  { id: 'models', icon: Sparkles, Body: ModelsSection },
  { id: 'general', icon: SlidersHorizontal, Body: GeneralSection },
  { id: 'tools', icon: Wrench, Body: ToolsSettings },
  { id: 'undo', icon: Undo2, Body: UndoSection },
  { id: 'keys', icon: KeyRound, Body: KeysSection },
  { id: 'health', icon: HeartPulse, Body: HealthSection },
  { id: 'import', icon: Import, Body: ImportSection },
  { id: 'backup', icon: Archive, Body: BackupSection },
] as const

export default function SettingsScreen(): ReactNode {
  const { t } = useTranslation()
  const { section } = usePlace('settings')
  const current = SECTIONS.find(({ id }) => id === section) ?? SECTIONS[0]
  const list = (
    <>
      <PaneHeader title={t('shell.screens.settings')} />
      <div className={styles.sections}>
        <ListBox
          label={t('shell.screens.settings')}
          items={SECTIONS}
          keyOf={({ id }) => id}
          selected={current.id}
          onSelect={({ id }) => go('settings', { section: id })}
        >
          {({ id, icon: Icon }) => (
            <>
              <Icon size={15} className="muted" aria-hidden />
              {t(`settings.sections.${id}`)}
            </>
          )}
        </ListBox>
      </div>
    </>
  )
  return (
    <SplitView id="settings" initialWidth={200} list={list}>
      <PaneHeader title={t(`settings.sections.${current.id}`)} />
      <Page key={current.id}>
        <current.Body />
      </Page>
    </SplitView>
  )
}
