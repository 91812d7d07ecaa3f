import type { Trial } from '../../shared/contract/evidence.ts'
import { SELECT_SKILL } from '../../shared/known-tools.ts'
import { MCP_SERVERS } from '../agents/paths.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import type { Rehearsal } from '../chat/service.ts'
import type { Run } from './run.ts'

export type TrialInput = Pick<Rehearsal, 'prompt' | 'from'>

/** What a version of the agent does with a request. `onUpdate` is called as the reply streams in. */
export async function runTrial(
  { deps, signal }: Run,
  version: AgentVersion,
  input: TrialInput,
  onUpdate?: (trial: Omit<Trial, 'usage'>) => void,
): Promise<Trial> {
  const live = { earlier: '', text: '', tools: [] as string[] }
  const { text, skills, calls, wouldCall, usage } = await deps.chats.rehearse({
    ...input,
    agent: withApprovedServers(version, await deps.agents.current(version.id)),
    cwd: input.from ? undefined : deps.cwd,
    signal,
    onProgress(progress) {
      if (progress.type === 'text') live.text += progress.delta
      else if (progress.type === 'retry' || progress.type === 'reset') live.text = ''
      else if (progress.type === 'tool') {
        if (live.text) live.earlier += `${live.text}\n\n`
        live.text = ''
        live.tools = toolsAmong([...live.tools, progress.call.name])
      } else return
      onUpdate?.({ text: live.earlier + live.text, skills: [], tools: live.tools })
    },
  })
  return {
    text,
    skills,
    tools: toolsAmong(calls.map(({ name }) => name)),
    wouldCall: wouldCall && { name: wouldCall.name, arguments: wouldCall.arguments },
    usage,
  }
}

const toolsAmong = (names: string[]): string[] => [...new Set(names)].filter((name) => name !== SELECT_SKILL)

/** Selecting an MCP server starts it, so a trial may know only those that the owner has approved and still has. */
function withApprovedServers(version: AgentVersion, approved: AgentVersion): AgentVersion {
  if (version.commit === approved.commit) return version
  const read: AgentVersion['read'] = (path) => (path === MCP_SERVERS ? approved : version).read(path)
  return Object.create(version, { read: { value: read } })
}
