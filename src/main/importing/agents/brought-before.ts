import { selectRecords } from '../../agents/proposals/record.ts'
import { isUndone } from '../../agents/proposals/undo.ts'
import { positionOf, withHistory } from '../../agents/store/history.ts'
import { textOf } from '../../text/decode.ts'
import type { ImportingDeps } from '../deps.ts'

const APPLIED_IMPORTS = "agent_id = ? AND status = 'applied' AND record ->> 'imported'"

/** By path, the text of each memory file as earlier imports left it. An import that was undone brought nothing. */
export function memoriesBroughtBefore(
  { agents: { gate } }: ImportingDeps,
  agentId: string,
): Promise<Map<string, string>> {
  return withHistory(gate, agentId, async (agent) => {
    const texts = new Map<string, string>()
    for (const record of selectRecords(gate, APPLIED_IMPORTS, agentId)) {
      if ((await positionOf(gate, agent, record.commit ?? '')) === undefined) continue
      if (await isUndone(gate, agent, record)) continue
      for (const { path, after } of record.deltas) {
        if (!after || !path.startsWith('memory/')) continue
        texts.set(path, `${texts.get(path) ?? ''}\n${textOf(await agent.repo.objects.blob(after.oid)) ?? ''}`)
      }
    }
    return texts
  })
}
