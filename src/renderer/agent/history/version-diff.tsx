import type { ReactNode } from 'react'
import { api } from '../../lib/api.ts'
import { useQuery } from '../../lib/use-query.ts'
import { FailureBanner } from '../../ui/status.tsx'
import { ChangesView } from '../changes-view.tsx'
import { groupOf } from '../files/file-kinds.ts'

interface Range {
  agentId: string
  /** Without it, the one change that made `to`. */
  from?: string
  to: string
}

/** What people wrote comes before what Prentice keeps for itself, whose names start with a dot or an underscore. */
const rankOf = (path: string): number => (groupOf(path) === 'character' ? 0 : /(^|\/)[._]/.test(path) ? 2 : 1)

const compare = async (range: Range): Promise<{ range: Range; paths: string[] }> => ({
  range,
  paths: (await api.agents.compare(range)).map(({ path }) => path).sort((a, b) => rankOf(a) - rankOf(b)),
})

export function VersionDiff({ inline, ...wanted }: Range & { inline?: boolean }): ReactNode {
  const { data, failure } = useQuery(compare, wanted)
  if (!data) return <FailureBanner failure={failure} />
  const { range, paths } = data
  return (
    <ChangesView
      id={`${range.from}..${range.to}`}
      paths={paths}
      inline={inline}
      load={(path) => api.agents.compareFile({ ...range, path })}
    />
  )
}
