import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { PLUGIN_PARTS, type PluginSummary } from '../../../shared/contract/plugins.ts'
import { useSay } from '../../lib/language.ts'
import { Banner } from '../../ui/status.tsx'
import styles from './dialogs.module.css'

/** What a plugin brings and what is left out, or why it cannot be used. */
export function PluginParts({ parts, leftOut, whyNot }: PluginSummary): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  if (whyNot) return <Banner tone="warning">{say(whyNot)}</Banner>
  const rows = PLUGIN_PARTS.map((part) => [t(`plugins.parts.${part}`), parts[part].join(', ')])
  return (
    <dl className={styles.parts}>
      {[...rows, [t('plugins.leftOut.title'), leftOut.map((part) => say(part)).join(' ')]].map(
        ([label, text]) =>
          text && (
            <div key={label}>
              <dt className="muted">{label}</dt>
              <dd title={text}>{text}</dd>
            </div>
          ),
      )}
    </dl>
  )
}
