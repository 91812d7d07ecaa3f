import { agentMethods } from '../../shared/contract/agents.ts'
import type { Caller, Handlers } from '../../shared/contract/method.ts'
import { fail } from '../../shared/errors.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import { createToken, revokeTokens } from '../storage/api-tokens.ts'
import type { AgentsDeps } from './deps.ts'
import { holdsCredentials } from './formats/default-rules.ts'
import { isAgentId } from './gate.ts'
import { listAgents } from './listing.ts'
import * as manage from './manage.ts'
import { changeFact, listFacts } from './memory/facts.ts'
import { apply, recover, reject } from './proposals/decide.ts'
import { localisedIntent } from './proposals/draft.ts'
import { editProposal } from './proposals/edit.ts'
import { propose, proposeReversal } from './proposals/propose.ts'
import { type ProposalRecord, selectRecords, viewOf } from './proposals/record.ts'
import { latestRecord, listPending } from './proposals/refresh.ts'
import { isUndone } from './proposals/undo.ts'
import * as read from './read.ts'
import { requestAdvice } from './review/advice.ts'
import { findVersion, pageOfHistory, withHistory } from './store/history.ts'
import { listTrash } from './store/trash.ts'

export const methods = agentMethods

const DISCARDED = `agent_id = ? AND status = 'rejected' AND record ->> 'kind' IN ('change', 'outside')
  AND json_array_length(record, '$.deltas') > 0
  ORDER BY record ->> 'decidedAt' DESC LIMIT 100`

function assertMayRead({ role }: Caller, path: string, text: string): void {
  if (role !== 'owner' && holdsCredentials(path, text)) throw fail('forbidden', 'gate.errors.credentials', { path })
}

export function createHandlers(deps: AgentsDeps): Handlers<typeof methods> {
  const { gate } = deps.agents

  /** What is on disk may hold anything, keys included, so only the owner sees it. */
  const isVisible = (record: ProposalRecord, { role }: Caller): boolean => role === 'owner' || record.kind !== 'outside'

  async function visibleRecord(id: string, caller: Caller): Promise<ProposalRecord> {
    const record = await latestRecord(gate, id)
    if (!isVisible(record, caller)) throw fail('forbidden', 'common.errors.ownerOnly')
    return record
  }

  return {
    list: () => listAgents(gate),
    create: ({ name }) => manage.createAgent(gate, name),
    duplicate: ({ agentId, name }) => manage.duplicateAgent(gate, agentId, name),
    rename: ({ agentId, name }) => manage.renameAgent(gate, agentId, name),
    async setModel({ agentId, model }) {
      const intent = await localisedIntent(gate, model ? 'gate.intents.model' : 'gate.intents.defaultModel', {
        ...model,
      })
      return manage.configure(gate, agentId, intent, { model: model ?? undefined })
    },
    async setEffort({ agentId, effort }) {
      const intent = await localisedIntent(gate, 'models.effort.intent', {
        effort: phrase(`models.effort.${effort ?? 'usual'}`),
      })
      return manage.configure(gate, agentId, intent, { effort: effort ?? undefined })
    },
    delete: async ({ agentId }) => ({ trashId: await manage.deleteAgent(gate, agentId) }),
    trash: () => listTrash(deps.home),
    restore: ({ trashId }) => manage.restoreAgent(gate, trashId),

    async files({ agentId, commit }) {
      const { files } = await read.openVersion(gate, agentId, commit)
      return [...(await files.files()).keys()]
    },
    async file(input, caller) {
      const file = await read.readFile(gate, input)
      assertMayRead(caller, file.path, file.text ?? '')
      return file
    },

    facts: (input) => listFacts(gate, input),
    changeFact: (input) => changeFact(gate, input),

    propose: (input, { role }) => propose(gate, { ...input, proposedBy: role }).then(viewOf),
    rollback: ({ agentId, commit }, { role }) =>
      proposeReversal(gate, agentId, { kind: 'rollback', commit, proposedBy: role }).then(viewOf),
    undo: ({ agentId, commit }, { role }) =>
      proposeReversal(gate, agentId, { kind: 'undo', commit, proposedBy: role }).then(viewOf),
    pending: async ({ agentId }, caller) =>
      (await listPending(gate, agentId)).filter((record) => isVisible(record, caller)).map(viewOf),
    discarded: ({ agentId }) => selectRecords(gate, DISCARDED, agentId).map(viewOf),
    async proposal({ id }, caller) {
      const record = await visibleRecord(id, caller)
      if (deps.watching) void requestAdvice(gate, record)
      if (record.status !== 'applied' || !isAgentId(record.agentId)) return viewOf(record)
      return {
        ...viewOf(record),
        undone: await withHistory(gate, record.agentId, (agent) => isUndone(gate, agent, record)),
      }
    },
    proposalFile: async ({ id, path }) => read.proposedFile(gate, await latestRecord(gate, id), path),
    async proposalDiff({ id }, caller) {
      const shown = await read.proposedDiff(gate, await visibleRecord(id, caller))
      for (const path of shown.files) assertMayRead(caller, path, shown.diff)
      return shown
    },
    async advise({ id }) {
      await requestAdvice(gate, await latestRecord(gate, id))
      return viewOf(await latestRecord(gate, id))
    },
    editProposal: (input) => editProposal(gate, input).then(viewOf),
    apply: (input, { role }) => apply(gate, input, role).then(viewOf),
    reject: (input, { role }) => reject(gate, input, role).then(viewOf),
    recover: ({ id }) => recover(gate, id).then(viewOf),

    history: ({ agentId, ...page }) => withHistory(gate, agentId, (agent) => pageOfHistory(gate, agent, page)),
    version: ({ agentId, commit }) => withHistory(gate, agentId, (agent) => findVersion(gate, agent, commit)),
    compare: (range) => read.compareVersions(gate, range),
    compareFile: (range) => read.compareVersionsOfFile(gate, range),

    serve: async ({ port }) => ({ url: await deps.serve(port) }),
    createToken: ({ role }) => ({ token: createToken(deps.db, role) }),
    revokeTokens: ({ role }) => ({ revoked: revokeTokens(deps.db, role) }),
  }
}
