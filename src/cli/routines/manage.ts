import type { Routine } from '../../shared/contract/routines.ts'
import { fail } from '../../shared/errors.ts'
import { outcomeText } from '../../shared/routine-text.ts'
import { confirmed, type Invocation } from '../action.ts'
import { follow, isStreaming } from '../chat/follow.ts'
import { askPermission } from '../chat/questions.ts'
import { printable, printableProse, timeText } from '../terminal.ts'
import { factLines, runLine } from './text.ts'

type Call = Invocation<{ yes?: boolean }>

async function named({ app, agentId, args: [name = ''] }: Call): Promise<Routine> {
  const routine = (await app.api.routines.list({ agentId })).find((one) => one.name === name)
  if (!routine) throw fail('not-found', 'routines.errors.noSuchRoutine', { name })
  return routine
}

function linesOf({ app, terminal }: Call, { name, state, plan, next, problem }: Routine): string[] {
  const heading = `${name} (${terminal.t(`routines.states.${state}`)})`
  if (!plan) return [heading, problem ? terminal.say(problem) : '']
  return [heading, plan.prompt ?? plan.remind ?? '', ...factLines(terminal, app.language(), { plan, next })]
}

export async function list({ app, terminal, agentId }: Call): Promise<void> {
  const { t, paint, say } = terminal
  const routines = await app.api.routines.list({ agentId })
  const lines = routines.map(({ name, state, plan, next: [time], lastRun, problem }) => {
    const notes = [
      t(`routines.states.${state}`),
      problem ? say(problem) : `${plan?.when} (${plan?.timezone})`,
      state === 'on' && time && t('routines.cli.next', { time: timeText(time) }),
      lastRun && t('routines.cli.last', { outcome: outcomeText(t, lastRun) }),
    ]
    return `${paint('bold', name)}  ${printable(notes.filter(Boolean).join(' · '))}`
  })
  terminal.result(routines, () => lines.join('\n') || t('routines.cli.none'))
}

export async function show(call: Call): Promise<void> {
  const { app, terminal } = call
  const routine = await named(call)
  const runs = await app.api.routines.runs(routine)
  const lines = [...linesOf(call, routine), '', ...runs.map((run) => runLine(terminal, run))]
  terminal.result({ ...routine, runs }, () => printable(lines.join('\n').trimEnd()))
}

export async function runNow(call: Call): Promise<void> {
  const { app, terminal, options } = call
  const { routines, chats } = app.api
  const routine = await named(call)
  const { id: runId, chatId } = await routines.start({ ...routine, attended: terminal.interactive })
  const stopFollowing = follow(call, chatId)
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void routines.stop({ runId }))
  const run = await routines.waitFor({ runId }).finally(stopFollowing)

  const reply = (await chats.messages({ chatId })).messages.findLast(({ role }) => role === 'assistant')
  const whole = reply ? (await chats.message({ chatId, messageId: reply.id })).content : routine.plan?.remind
  const text = run.outcome === 'done' ? whole : undefined
  if (!reply || !isStreaming(options)) terminal.result({ ...run, text }, () => printableProse(text ?? ''))
  const succeeded = run.outcome === 'done' || run.outcome === 'quiet'
  terminal.notice(runLine(terminal, run), succeeded ? 'dim' : 'red')
  if (!succeeded) process.exitCode = 1
}

export async function pause(call: Call): Promise<void> {
  const { app, terminal } = call
  const { agentId, name } = await named(call)
  await app.api.routines.pause({ agentId, name })
  terminal.result(await named(call), () => printable(terminal.t('routines.cli.paused', { name })))
}

export async function turnOn(call: Call): Promise<void> {
  const { app, terminal } = call
  const routine = await named(call)
  if (routine.state === 'finished') throw fail('conflict', 'routines.caveats.finished')
  if (routine.state === 'off') {
    terminal.notice(linesOf(call, routine).join('\n'), 'reset')
    if (!(await confirmed(call, terminal.t('routines.cli.askTurnOn'))))
      throw fail('forbidden', 'routines.errors.notConfirmed')
  }
  await app.api.routines.turnOn(routine)
  terminal.result(await named(call), () => printable(terminal.t('routines.cli.turnedOn', { name: routine.name })))
}

export async function answer({ app, terminal }: Call): Promise<void> {
  const { routines } = app.api
  const runs = (await Promise.all((await routines.list({})).map((routine) => routines.runs(routine)))).flat()
  const waiting = runs.flatMap(({ id, name, question }) => (question ? { id, name, question } : []))
  if (waiting.length === 0) return terminal.notice(terminal.t('routines.cli.noQuestions'))
  if (!terminal.interactive) throw fail('invalid', 'routines.errors.needsTerminal')
  for (const { id, name, question } of waiting) {
    terminal.notice(name, 'bold')
    await routines.answer({ runId: id, questionId: question.id, answer: await askPermission(terminal, question) })
  }
}
