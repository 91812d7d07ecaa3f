import { execa } from 'execa'
import { configurePi, piCommand } from '../peers/contenders.ts'
import type { Agent } from './agent.ts'
import { STEP_LIMIT } from './prentice.ts'

interface PiMessage {
  role: string
  content: { type: string; text?: string; name?: string }[]
  usage?: { input: number }
  errorMessage?: string
}

/** pi on the server that the environment names. It has no sandbox, so it is given one in which only its desk can be written. */
export function pi(peers: string, contextWindow: number): Agent {
  return {
    name: 'pi',
    canDo: (job) => !job.prenticeOnly,
    async attempt({ messages }, { home, cwd, env, signal }) {
      const piEnv = configurePi({ home, cwd, url: env.OPENAI_BASE_URL ?? '' }, contextWindow)
      const walls = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--unshare-pid', '--die-with-parent']
      const desk = [home, cwd].flatMap((folder) => ['--bind', folder, folder])
      const run = execa('bwrap', [...walls, ...desk, ...piCommand(peers), '--mode', 'json', ...messages], {
        cwd,
        env: { PATH: env.PATH, HOME: home, TMPDIR: home, ...piEnv },
        extendEnv: false,
        stdin: 'ignore',
        reject: false,
        cancelSignal: signal,
      })

      const transcript: PiMessage[] = []
      const replies = (): PiMessage[] => transcript.filter(({ role }) => role === 'assistant')
      for await (const line of run) {
        const event = JSON.parse(line) as { type: string; message: PiMessage }
        if (event.type === 'message_end') transcript.push(event.message)
        if (event.type === 'turn_end' && replies().length >= STEP_LIMIT) run.kill()
      }
      const { failed, stderr } = await run
      const last = replies().at(-1)
      return {
        answer: last?.content.map(({ text }) => text ?? '').join('') ?? '',
        calls: replies().flatMap(({ content }) => content.flatMap(({ name }) => name ?? [])),
        proposed: {},
        requests: replies().length,
        afresh: replies().reduce((sum, { usage }) => sum + (usage?.input ?? 0), 0),
        trouble: last?.errorMessage ?? (failed ? stderr || 'stopped' : undefined),
        transcript,
      }
    },
  }
}
