import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { PLUGIN_PARTS, type PluginSummary } from '../../../shared/contract/plugins.ts'
import { useSay } from '../../lib/language.ts'
import { FactList } from '../../ui/lists.tsx'
import { Banner } from '../../ui/status.tsx'
import styles from './dialogs.module.css'

/** What a plugin brings and what is left out, or why it cannot be used. */
export function PluginParts({ parts, leftOut, whyNot }: PluginSummary): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  if (whyNot) return <Banner tone="warning">{say(whyNot)}</Banner>
  const rows = [
    ...PLUGIN_PARTS.map((part) => ({ label: t(`plugins.parts.${part}`), text: parts[part].join(', ') })),
    { label: t('plugins.leftOut.title'), text: leftOut.map((part) => say(part)).join(' ') },
  ].filter(({ text }) => text)
  const clamped = (text: string): ReactNode => (
    <p className={styles.about} title={text}>
      {text}
    </p>
  )
  return <FactList facts={rows.map(({ label, text }) => [label, clamped(text)])} />
}
