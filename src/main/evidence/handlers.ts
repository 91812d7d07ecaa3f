import { agentOfVersion } from '../../shared/agent-of-version.ts'
import { evidenceMethods } from '../../shared/contract/evidence.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import { fail, PrenticeError } from '../../shared/errors.ts'
import { lazy } from '../base/lazy.ts'
import { bisect } from './bisect.ts'
import { checkNamed, readChecks, saveCheck } from './checks/files.ts'
import { compareChecks, runChecks } from './checks/suite.ts'
import type { EvidenceDeps } from './deps.ts'
import { versionsThrough } from './history.ts'
import { originsOf } from './origins.ts'
import { draftCheck, exchangeOf, recentRequests } from './requests.ts'
import { createRuns } from './run.ts'
import { runTrial } from './trial.ts'

export const methods = evidenceMethods

export function createHandlers(deps: EvidenceDeps): Handlers<typeof methods> {
  const api = deps.apiFor({ role: 'owner', via: 'library' })
  const runs = createRuns(deps)
  const imports = lazy(async () => (await import('./import/imports.ts')).createImports(deps))
  return {
    requests: ({ proposalId }) => recentRequests(api, proposalId),
    trial: ({ runId, proposalId, side, request }) =>
      runs.start(runId, async (run) => {
        const proposed = await deps.agents.withProposal(proposalId)
        const version = side === 'proposed' ? proposed : await deps.agents.current(proposed.id)
        const input =
          typeof request === 'string'
            ? { prompt: request }
            : { prompt: (await api.chats.message(request)).content, from: request }
        return runTrial(run, version, input, (trial) => runId && deps.events.emit('evidence.trial', { runId, trial }))
      }),

    checks: async ({ agentId }) => readChecks(await deps.agents.current(agentId)),
    draftCheck: async (message) => draftCheck(deps, await exchangeOf(api, message)),
    saveCheck: ({ agentId, name, check }) => saveCheck(deps, agentId, name?.trim() || check.prompt, check),
    runChecks: ({ runId, agentId, names }) => runs.start(runId, (run) => runChecks(run, agentId, names)),
    compareChecks: ({ runId, proposalId }) => runs.start(runId, (run) => compareChecks(run, proposalId)),

    bisect: ({ runId, agentId, check }) =>
      runs.start(runId, async (run) => {
        const current = await deps.agents.current(agentId)
        const file = checkNamed(await readChecks(current), check)
        if ('problem' in file) throw new PrenticeError({ kind: 'invalid', ...file.problem })
        // A check is usually saved at a time when it passes.
        const [saved] = (await api.agents.history({ agentId, path: file.path, limit: 1 })).versions
        const versions = await versionsThrough(api, agentId, current.commit)
        return bisect(run, { agentId, versions, testCase: file.check, likelyGood: saved?.commit })
      }),
    bisectReply: ({ runId, expect, ...message }) =>
      runs.start(runId, async (run) => {
        if (Object.values(expect).flat().length === 0) throw fail('invalid', 'evidence.errors.expectsNothing')
        const { request, reply } = await exchangeOf(api, message)
        const chat = await api.chats.get({ chatId: message.chatId })
        const agentId = await agentOfVersion(api, reply.agentCommit, chat.agentId)
        const versions = await versionsThrough(api, agentId, reply.agentCommit)
        return bisect(run, { agentId, versions, testCase: { prompt: request.text, from: request, expect } })
      }),
    cancel: ({ runId }) => runs.cancel(runId),

    origins: (where) => originsOf(deps.agents.gate, where),

    previewImport: ({ runId, source }) => runs.start(runId, async (run) => (await imports()).preview(source, run)),
    importFile: async ({ importId, path }) => (await imports()).file(importId, path),
    import: ({ runId, importId, name }) =>
      runs.start(runId, async ({ signal }) => (await imports()).finish(importId, name, signal)),
  }
}
