import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { defineTool, Refusal } from '../../base/define-tool.ts'
import { isInside } from '../../base/paths.ts'
import type { Tool, ToolContext, ToolResult } from '../../base/tool.ts'
import { isRemote, parseAddress } from '../../sources/address.ts'
import type { SkillsDeps } from '../deps.ts'
import { choose } from './choose.ts'
import { NEW_SKILLS_FOLDER, scaffold } from './scaffold.ts'

const MAX_LISTED = 40

/** What the model uses to make a skill and to propose installing one. None of it needs Node or a shell. */
export function authoringTools(deps: SkillsDeps): Tool[] {
  async function check(skill: string, { agent, cwd }: ToolContext): Promise<string> {
    await deps.skills.catchUp()
    const { name, path, status, problems } = await deps.skills.find({ agentId: agent.id, cwd, skill })
    const lines = problems.map(({ file, line = 1, text, remedy }) => `- ${file}:${line}: ${text} ${remedy.text}`)
    return [`${name} (${path}) is ${status}.`, ...(lines.length ? lines : ['No problems found.'])].join('\n')
  }

  return [
    defineTool({
      name: 'init_skill',
      description: 'Create a skill in the working folder, and check it.',
      input: z.object({
        name: z.string(),
        description: z.string().describe('What it does and when to use it'),
        instructions: z.string().optional().describe('The Markdown body of SKILL.md'),
      }),
      writes: true,
      async run(skill, context) {
        const content = scaffold(skill)
        const folder = join(context.cwd, NEW_SKILLS_FOLDER, skill.name)
        const path = join(folder, 'SKILL.md')
        if (existsSync(path)) throw new Error(`${path} exists already. Edit it, or choose another name.`)
        // The file tool asks for permission, shows the diff and can be undone.
        const written = await (await deps.skills.appTools()).get('write_file')?.run({ path, content }, context)
        if (!written || written.isError) return written ?? { text: 'Files cannot be written.', isError: true }
        return { ...written, text: `Created. ${await check(folder, context)}` }
      },
    }),
    defineTool({
      name: 'check_skill',
      description: "Report a skill's status and problems.",
      input: z.object({ name: z.string() }),
      run: async ({ name }, context) => ({ text: await check(name, context) }),
    }),
    defineTool({
      name: 'install_skill',
      isForParent: true,
      description: 'Propose installing skills or plugins into the agent. The user reviews them first.',
      input: z.object({
        source: z.string().min(1).describe('A folder, a zip file or a git address'),
        skills: z.array(z.string()).optional().describe('Which ones, if the source has several'),
      }),
      run: ({ source, skills }, context) => install(deps, source, skills ?? [], context),
    }),
  ]
}

async function install(deps: SkillsDeps, given: string, names: string[], context: ToolContext): Promise<ToolResult> {
  const { existingPath, openSource } = await import('../../sources/source.ts')
  const { findCandidates } = await import('./candidates.ts')
  const { proposeInstall, targetsIn, withoutRepeats } = await import('./installer.ts')
  const { agent, cwd, chatId, messageId } = context
  const remote = isRemote(given)
  const address = remote ? given : await existingPath(deps, given, cwd)
  if (remote || !isInside(address, await realpath(cwd))) {
    const title = phrase(remote ? 'skillInstall.ask.fetch' : 'skillInstall.ask.read')
    const subject = remote ? parseAddress(address).text : address
    const { choice, reason } = await context.ask({ title, subject, notes: [], choices: ['once', 'no'] })
    if (choice === 'no') throw new Refusal(`The user did not allow opening ${subject}. ${reason ?? ''}`)
  }

  const source = await openSource(deps, address, cwd)
  const { candidates: found, listed } = await findCandidates(source)
  const elsewhere = listed.find(({ name }) => names.includes(name) && !found.some((one) => one.name === name))
  if (elsewhere) {
    const text = elsewhere.whyNot?.text ?? `Call again with this source: ${elsewhere.address}`
    return { text: `The source only lists ${elsewhere.name}. ${text}`, isError: true }
  }
  const { chosen, unclear } = choose(found, names)
  if (unclear.length > 0 || chosen.length === 0) {
    const lines = found.slice(0, MAX_LISTED).map(({ name, path }) => `- ${name} (${path || '.'})`)
    const text = `The source has ${found.length} skills and plugins. Call again with the names or paths of those that the user wants:`
    return { text: [text, ...lines].join('\n'), isError: unclear.length > 0 }
  }
  const targets = await targetsIn(agent, source, withoutRepeats(chosen))
  const proposer = { proposedBy: 'agent' as const, chatId, messageId }
  const { proposal, conflicts, warnings } = await proposeInstall(deps, { agent, source, targets }, proposer)
  if (conflicts.length > 0) {
    throw new Error(
      'It is installed, and the new version conflicts with local edits. The user can update it on the Skills screen.',
    )
  }
  if (!proposal) return { text: 'It is installed already, and up to date.' }
  const notes = warnings
    .slice(0, MAX_LISTED)
    .map(({ file, line, message }) => `- ${file}:${line ?? 1}: ${message.text}`)
  const leftOut = chosen.flatMap(({ plugin }) => plugin?.leftOut.map((part) => `- ${part.text}`) ?? [])
  const text = [
    `Proposed: ${proposal.intent}. It waits for the user's review.`,
    ...(notes.length ? ['Tell them of these warnings:', ...notes] : []),
    ...(leftOut.length ? ['Tell them what is left out:', ...leftOut] : []),
  ]
  return { text: text.join('\n'), card: { kind: 'proposal', proposalId: proposal.id } }
}
