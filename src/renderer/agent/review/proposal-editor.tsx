import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Editor } from '../../ui/editor.tsx'
import { Select } from '../../ui/inputs.tsx'
import { Frame, Row } from '../../ui/layout.tsx'
import { FailureBanner } from '../../ui/status.tsx'

export function editablePaths({ kind, changes }: Proposal): string[] {
  // An edited rollback would no longer be the version that it names.
  if (kind === 'rollback' || kind === 'undo') return []
  return changes.filter((file) => !file.binary && file.status !== 'deleted').map((file) => file.path)
}

interface ProposalEditorProps {
  proposal: Proposal
  edits: Record<string, string>
  onChange(edits: Record<string, string>): void
  onSave(): void
}

export function ProposalEditor({ proposal, edits, onChange, onSave }: ProposalEditorProps): ReactNode {
  const { t } = useTranslation()
  const paths = editablePaths(proposal)
  const [path, setPath] = useState(paths[0] ?? '')
  const { data: file, failure, loading } = useQuery(api.agents.proposalFile, { id: proposal.id, path })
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
      <FailureBanner failure={failure} />
      {!loading && file?.after !== undefined && (
        <Frame>
          <Editor
            label={path}
            path={path}
            value={edits[path] ?? file.after}
            onChange={(text) => onChange({ ...edits, [path]: text })}
            onSave={onSave}
          />
        </Frame>
      )}
    </>
  )
}
