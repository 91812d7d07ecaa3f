import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Editor } from '../../ui/editor.tsx'
import { Select } from '../../ui/inputs.tsx'
import { Frame, Row } from '../../ui/layout.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import { AGENT_EVENTS } from '../events.ts'
import type { Edits } from './edits.ts'

export function editablePaths({ kind, changes }: Proposal): string[] {
  // An edited rollback would no longer be the version that it names.
  if (kind === 'rollback' || kind === 'undo') return []
  return changes.filter((file) => !file.binary && file.status !== 'deleted').map((file) => file.path)
}

interface ProposalEditorProps {
  proposal: Proposal
  edits: Edits
  onChange(edits: Edits): void
  onSave(): void
}

export function ProposalEditor({ proposal, edits, onChange, onSave }: ProposalEditorProps): ReactNode {
  const { t } = useTranslation()
  const paths = [...new Set([...editablePaths(proposal), ...Object.keys(edits)])]
  const [path, setPath] = useState(Object.keys(edits)[0] ?? paths[0] ?? '')
  // Only just after Edit: the review may also be reached, with its edits, by an arrow key in the list.
  const [firstPath] = useState(Object.keys(edits).length === 0 ? path : undefined)
  const { data: file, failure, loading } = useQuery(api.agents.proposalFile, { id: proposal.id, path }, AGENT_EVENTS)
  // Until the first keystroke the editor follows the proposal. From then on it keeps the base that it had.
  const shown =
    edits[path] ?? (!loading && file?.after !== undefined ? { text: file.after, base: file.base } : undefined)
  return (
    <>
      <Row>
        <Select
          label={t('agent.review.fileToEdit')}
          value={path}
          onChange={setPath}
          options={paths.map((value) => ({ value, label: value }))}
        />
        <span className="muted truncate">{t('agent.review.editing')}</span>
      </Row>
      <FailureBanner failure={shown ? undefined : failure} />
      {shown && (
        <Frame>
          <Editor
            label={path}
            path={path}
            value={shown.text}
            onChange={(text) => onChange({ ...edits, [path]: { ...shown, text } })}
            autoFocus={path === firstPath}
            onSave={onSave}
          />
        </Frame>
      )}
    </>
  )
}
