import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { stringify } from 'yaml'
import { z } from 'zod'
import type { FileChange } from '../../shared/contract/agents.ts'
import type { Routine } from '../../shared/contract/routines.ts'
import { TOOL_GROUPS } from '../../shared/contract/tools.ts'
import { zonedTimeText } from '../../shared/routine-text.ts'
import { routinePathOf } from '../agents/paths.ts'
import { badArguments, defineTool } from '../base/define-tool.ts'
import { contractHome, expandHome, realPathOf } from '../base/paths.ts'
import type { Tool, ToolContext, ToolResult } from '../base/tool.ts'
import type { RoutinesDeps } from './deps.ts'
import { createRoutineStore } from './store.ts'
import { localZone } from './zones.ts'

const MAX_NAME_CHARS = 60
const MAX_LISTED = 100

const scheduleSchema = z.object({
  name: z.string().min(1).describe("A few words, in the user's language"),
  remind: z.string().nullish().describe('Text to show as it is'),
  prompt: z.string().nullish().describe('Or work for you to do each time'),
  schedule: z.string().nullish().describe('Cron, to repeat: minute hour day month weekday'),
  at: z.string().nullish().describe('Or once, at a local time: YYYY-MM-DD HH:MM'),
  in_minutes: z.number().min(0).max(10_000_000).nullish().describe('Or once, this long from now'),
  timezone: z.string().nullish().describe("Only if not the user's own"),
  folder: z.string().nullish().describe('Where a prompt works. By default an empty folder, not this chat’s'),
  allow: z.array(z.enum(TOOL_GROUPS)).nullish().describe('Tools that a prompt may use without asking'),
  paths: z.array(z.string()).nullish().describe('Other folders or files that `files` covers'),
  max_steps: z.int().nullish(),
  max_tokens: z.int().nullish(),
  replace: z.boolean().nullish().describe('To change the routine of this name'),
})

/** A file name that every system can store, from whatever the model called it. */
function nameOf(given: string): string {
  const words = given.replace(/^routines\/|\.ya?ml$/gi, '').match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['routine']
  return Array.from(words.join('-').toLowerCase()).slice(0, MAX_NAME_CHARS).join('')
}

function summaryOf({
  name,
  state,
  plan,
  next,
  problem,
}: Pick<Routine, 'name' | 'state' | 'plan' | 'next' | 'problem'>): string {
  if (!plan) return `${name} (${state}): ${problem?.text}`
  const times = next.map((time) => zonedTimeText(time, plan.timezone, 'en')).join('; ')
  const isHeld = state === 'off' || state === 'paused'
  const coming = isHeld ? ' It will not run until the user turns it on.' : plan.schedule ? ` Next: ${times}.` : ''
  return `${name} (${state}): ${plan.when}, ${plan.timezone}.${coming}`
}

export function routineTools(deps: RoutinesDeps): Tool[] {
  const describing = (): Promise<typeof import('./describe.ts')> => import('./describe.ts')
  const routinesOf = async ({ agent }: ToolContext): Promise<Routine[]> =>
    (await describing()).listRoutines(deps, createRoutineStore(deps.db), agent.id)
  const named = (all: Routine[], given: string): Routine | undefined =>
    all.find(({ name }) => name === given) ?? all.find(({ name }) => nameOf(name) === nameOf(given))

  async function propose(change: FileChange, { agent, chatId, messageId }: ToolContext): Promise<ToolResult> {
    const { id } = await deps.agents.propose({
      agentId: agent.id,
      changes: [change],
      proposedBy: 'agent',
      chatId,
      messageId,
    })
    const proposed = await (await describing()).proposedRoutines(deps, createRoutineStore(deps.db), id)
    const outcome = proposed.map((routine) => ` Once approved: ${summaryOf(routine)}`).join('')
    return {
      text: `Proposal ${id} waits for the user's review, and nothing has changed yet.${outcome}`,
      card: { kind: 'proposal', proposalId: id },
    }
  }

  async function textOf(args: z.output<typeof scheduleSchema>, { cwd }: ToolContext): Promise<string> {
    const { parseRoutine, timeOf } = await import('./format.ts')
    const { remind, prompt, schedule, in_minutes: minutes, allow, max_steps, max_tokens } = args
    const timezone = args.timezone || localZone()
    const path = args.folder && resolve(cwd, expandHome(args.folder, deps.userHome))
    const folder = path && contractHome(path, deps.userHome)
    // A link among them would cover nothing.
    const paths = args.paths
      ?.filter(Boolean)
      .map((given) => contractHome(realPathOf(resolve(cwd, expandHome(given, deps.userHome))), deps.userHome))
    const soon = minutes && new Date(Date.now() + minutes * 60_000).toISOString().replace(/\.\d+/, '')
    const forPrompt = prompt
      ? { folder, allow: allow?.length && allow, paths: paths?.length && paths, max_steps, max_tokens }
      : {}
    // Models often fill the fields that they do not mean with null, zero or an empty text.
    const given = Object.entries({ remind, prompt, schedule, at: soon || args.at, timezone, ...forPrompt })
    const text = stringify(Object.fromEntries(given.filter(([, value]) => value)), { lineWidth: 0 })
    const file = parseRoutine(text, 'The routine')
    if (file.at && timeOf(file.at, timezone) < Date.now() - 60_000) {
      throw badArguments(
        'schedule',
        `at has passed: it is now ${zonedTimeText(Date.now(), timezone, 'en')} in ${timezone}`,
      )
    }
    if (file.folder && path && !statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw badArguments('schedule', `there is no folder ${file.folder}`)
    }
    return text
  }

  return [
    defineTool({
      name: 'schedule',
      description: 'Propose a reminder or a routine. Give remind or prompt, and one of schedule, at and in_minutes.',
      input: scheduleSchema,
      async run(args, context) {
        const known = named(await routinesOf(context), args.name)
        if (known && known.state !== 'finished' && !args.replace) {
          throw new Error(
            `That name is taken by ${summaryOf(known)} Choose another, or change this one with replace: true.`,
          )
        }
        const name = known?.name ?? nameOf(args.name)
        const isWaiting = (await describing()).waitingNames(deps, context.agent.id).includes(name)
        if (isWaiting && !args.replace) {
          throw new Error(
            `A proposal for ${name} already waits for review. For another routine, choose another name. To correct that one, pass replace: true.`,
          )
        }
        const result = await propose({ path: routinePathOf(name), content: await textOf(args, context) }, context)
        const advice = isWaiting ? ' The earlier proposal still waits too: ask the user to reject it.' : ''
        return { ...result, text: `${result.text}${advice}` }
      },
    }),
    defineTool({
      name: 'list_routines',
      description: 'List the reminders and routines.',
      input: z.object({}),
      async run(_, context) {
        const isFinished = ({ state }: Routine): number => Number(state === 'finished')
        const all = (await routinesOf(context)).toSorted((a, b) => isFinished(a) - isFinished(b))
        const agent = await deps.agents.current(context.agent.id)
        const entries = all.slice(0, MAX_LISTED).map(async (routine) => {
          const last = routine.lastRun
            ? ` Last run: ${routine.lastRun.outcome}. ${routine.lastRun.cause?.text ?? ''}`
            : ''
          return `${summaryOf(routine)}${last}\n${routine.plan ? await agent.read(routine.path) : ''}`.trim()
        })
        const more = all.length > MAX_LISTED ? [`And ${all.length - MAX_LISTED} more.`] : []
        return { text: [...(await Promise.all(entries)), ...more].join('\n\n') || 'There are no routines.' }
      },
    }),
    defineTool({
      name: 'remove_routine',
      description: 'Propose removing a reminder or a routine.',
      input: z.object({ name: z.string().min(1) }),
      async run({ name }, context) {
        const all = await routinesOf(context)
        const known = named(all, name)
        if (!known && (await describing()).waitingNames(deps, context.agent.id).includes(nameOf(name)))
          throw new Error(`${name} is only proposed, and will not run unless approved. Ask the user to reject it.`)
        if (!known)
          throw new Error(`No routine is named ${name}. There are: ${all.map((one) => one.name).join(', ') || 'none'}.`)
        return propose({ path: known.path, delete: true }, context)
      },
    }),
  ]
}
