import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { InstallOutcome } from '../../../shared/contract/skill-management.ts'
import { translator } from '../../lib/language.ts'
import { askChoice } from '../../ui/ask.tsx'
import { Stack } from '../../ui/layout.tsx'
import { toast } from '../../ui/toast.tsx'
import { review } from '../review.ts'
import styles from './dialogs.module.css'

type Side = 'mine' | 'theirs'

const CONFLICT = /^<{7}.*\r?\n([^]*?)^={7}\r?\n([^]*?)^>{7}/gm

/** Takes an install or an update through its conflicts, if it has any, and then to the agent's review. True if it was applied. */
export async function conclude(
  outcome: InstallOutcome,
  retry: (prefer: Side) => Promise<InstallOutcome>,
): Promise<boolean> {
  const { t } = translator
  if (outcome.proposal) return review(outcome.proposal)
  if (outcome.conflicts.length === 0) {
    toast(t('skillInstall.cli.upToDate'))
    return false
  }
  const side = await askChoice<Side>({
    title: t('skills.conflict.title'),
    size: 'medium',
    body: <Conflicts {...outcome} />,
    choices: [
      { label: t('skills.conflict.theirs'), value: 'theirs' },
      { label: t('skills.conflict.mine'), value: 'mine', variant: 'primary' },
    ],
  })
  return side ? conclude(await retry(side), retry) : false
}

function Conflicts({ conflicts }: InstallOutcome): ReactNode {
  const { t } = useTranslation()
  return (
    <>
      <p className="muted">{t('skills.conflict.explain')}</p>
      {conflicts.map(({ file, text }) => (
        <Stack key={file} gap={6}>
          <h3>{file}</h3>
          {text === undefined ? (
            <p className="muted">{t('skills.conflict.whole')}</p>
          ) : (
            <div className={styles.sides}>
              <span className="muted">{t('skills.conflict.yours')}</span>
              <span className="muted">{t('skills.conflict.sources')}</span>
              {[...text.matchAll(CONFLICT)]
                .flatMap(([, mine, theirs]) => [mine, theirs])
                .map((lines, index) => (
                  <pre key={index}>{lines}</pre>
                ))}
            </div>
          )}
        </Stack>
      ))}
    </>
  )
}
