import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { AppOptions } from '../main/core/options.ts'
import type { Tool, ToolContext, ToolResult } from '../main/base/tool.ts'
import type { Answer, Question } from '../shared/contract/tools.ts'
import { messageOf } from '../shared/errors.ts'
import { openCore, testWorld } from './test-app.ts'

/** Runs tools as a chat would, with a user who gives the queued answers and then says no. */
export async function toolBench({ env, ...options }: AppOptions = {}) {
  const world = await testWorld()
  Object.assign(world.env, env)
  const { core, api } = openCore(world, options)
  const scratchDir = join(world.home, 'workspaces', 'chat')
  mkdirSync(scratchDir, { recursive: true })
  const questions: Question[] = []
  const answers: (Answer['choice'] | (() => Answer | Promise<Answer>))[] = []
  const context: ToolContext = {
    chatId: 'chat',
    messageId: 1,
    agent: await core.agents.current('default'),
    cwd: world.cwd,
    scratchDir,
    activeSkills: [],
    allowed: [],
    signal: new AbortController().signal,
    async ask(question) {
      questions.push(question)
      const answer = answers.shift() ?? 'no'
      return typeof answer === 'function' ? answer() : { choice: answer }
    },
    askForm: async () => ({ action: 'cancel' }),
    onOutput() {},
  }
  async function run(tool: string | Tool, args: object, changes: Partial<ToolContext> = {}): Promise<ToolResult> {
    const found = typeof tool === 'string' ? (await core.skills.appTools()).get(tool) : tool
    return found!.run(args, { ...context, ...changes }).catch((error) => ({ text: messageOf(error), isError: true }))
  }
  return {
    ...world,
    world,
    core,
    api,
    context,
    scratchDir,
    questions,
    answer: (...next: typeof answers) => void answers.push(...next),
    run,
    /** A command that was approved in advance. */
    bash: (command: string, changes: Partial<ToolContext> = {}) =>
      run('bash', { command }, { allowed: ['shell'], ...changes }),
  }
}

/** A loopback HTTP server that lasts for the test and notes what it was asked for. */
export async function serve(listener: (...exchange: Parameters<RequestListener>) => unknown) {
  const hits: string[] = []
  const server = createServer((request, response) => {
    hits.push(request.url ?? '')
    listener(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`
  return { host, url: `http://${host}`, hits }
}
