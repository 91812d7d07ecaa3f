import type { Handlers } from '../../shared/contract/method.ts'
import { type RoutineRun, routineMethods } from '../../shared/contract/routines.ts'
import { fail } from '../../shared/errors.ts'
import { agentIds } from '../agents/store/folders.ts'
import { approving } from './approvals.ts'
import type { RoutinesDeps } from './deps.ts'
import { listRoutines, proposedRoutines } from './describe.ts'
import { answerQuestion } from './questions.ts'
import { type Readable, readRoutine, requireShown } from './read.ts'
import { createRunner, type RunRequest } from './runner.ts'
import { createScheduler, keepTime } from './scheduler.ts'
import { createRoutineStore, type RoutineId, shownRun } from './store.ts'

export const methods = routineMethods

export function createHandlers(deps: RoutinesDeps): Handlers<typeof methods> {
  const store = createRoutineStore(deps.db)
  const runner = createRunner(deps, store)
  const changed = (): void => deps.events.emit('routines.changed', undefined)
  let keepingTime: Promise<void> | undefined

  async function shown(routine: RoutineId & { hash: string }): Promise<Readable> {
    return requireShown(await readRoutine(await deps.agents.current(routine.agentId), routine.name), routine)
  }

  function start(routine: Readable, request: Pick<RunRequest, 'trigger' | 'asking'>): RoutineRun {
    runner.recover()
    const { agentId, name } = routine
    const claim = (): boolean => !store.running().some((run) => run.agentId === agentId && run.name === name)
    const run = runner.start(routine, { ...request, claim })
    if (!run) throw fail('conflict', 'routines.errors.running', { name })
    return shownRun(run)
  }

  return {
    async list({ agentId }) {
      runner.recover()
      if (agentId !== undefined) return listRoutines(deps, store, agentId)
      // An agent that cannot be read says so on its own screen.
      const lists = await Promise.allSettled(agentIds(deps.agents.gate).map((id) => listRoutines(deps, store, id)))
      return lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : []))
    },
    runs: ({ limit, ...routine }) => store.runsOf(routine, limit).map(shownRun),
    proposed: ({ proposalId }) => proposedRoutines(deps, store, proposalId),
    async turnOn(input) {
      const routine = await shown(input)
      store.atomically(() => {
        const known = store.standing(routine)
        if (known?.approved === routine.hash && !known.pausedBy) return
        store.saveStanding({ ...approving(routine, known, routine.hash), doneUntil: Date.now() })
      })
      changed()
    },
    pause(routine) {
      store.atomically(() => {
        const known = store.standing(routine)
        if (!known?.approved) throw fail('conflict', 'routines.errors.notOn', { name: routine.name })
        store.saveStanding({ ...known, pausedBy: 'owner' })
      })
      changed()
    },
    async start({ attended, ...input }) {
      const routine = await shown(input)
      // Nobody has approved what it says it may do.
      if (store.standing(routine)?.approved !== routine.hash)
        throw fail('forbidden', 'routines.errors.off', { name: routine.name })
      return start(routine, { trigger: 'owner', asking: attended ? 'chat' : 'nobody' })
    },
    async tryProposed({ proposalId, ...input }) {
      const written = await readRoutine(await deps.agents.withProposal(proposalId), input.name)
      return start(requireShown(written, input), { trigger: 'trial', asking: 'store' })
    },
    run: ({ runId }) => shownRun(store.run(runId)),
    async waitFor({ runId }) {
      await runner.live.get(runId)
      return shownRun(store.run(runId))
    },
    answer({ runId, questionId, answer }) {
      answerQuestion(store, runId, questionId, answer)
      changed()
    },
    stop: ({ runId }) => store.updateRun(store.run(runId).id, { stopAs: 'stopped' }),
    keepTime: (_, { via }) => (keepingTime ??= keepTime(deps, createScheduler(deps, store, runner, via === 'window'))),
  }
}
