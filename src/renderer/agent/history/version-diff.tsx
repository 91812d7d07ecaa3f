import type { ReactNode } from 'react'
import { api } from '../../lib/api.ts'
import { useQuery } from '../../lib/use-query.ts'
import { FailureBanner } from '../../ui/status.tsx'
import { ChangesView } from '../changes-view.tsx'

interface Range {
  agentId: string
  /** Without it, the one change that made `to`. */
  from?: string
  to: string
}

const compare = async (range: Range): Promise<{ range: Range; paths: string[] }> => ({
  range,
  paths: (await api.agents.compare(range)).map(({ path }) => path),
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
