import { appendFileSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { projectRoot } from '../../scripts/run-script.ts'
import { createApp } from '../../src/main/app.ts'
import { writeFiles } from '../../src/testing/world.ts'
import type { BenchCall } from './instant-server.ts'

/** A throw-away user, in a working folder that holds the skills. */
export interface Seat {
  home: string
  cwd: string
  url: string
}

export interface Contender {
  name: string
  /** Writes its settings, and returns its environment. */
  configure(seat: Seat): NodeJS.ProcessEnv
  command(message: string, options: { resume: boolean }): string[]
  /** The calls that read these files, one after another. */
  callsToRead(paths: string[]): BenchCall[]
  /** Finishes whatever it leaves for later after a first start. */
  settle?(seat: Seat): Promise<unknown>
  /** Adds these requests, each with a reply, to the chat that it has just had. */
  extendChat(seat: Seat, requests: string[]): Promise<void> | void
}

export const PEER_PACKAGES = { pi: '@earendil-works/pi-coding-agent', Codex: '@openai/codex' }

const CONTEXT_WINDOW = 200_000
/** With each message's time, the long chat would be compacted in the usual window. */
export const LONG_CHAT_ENV = { PRENTICE_CONTEXT_WINDOW: '1000000' }
const BIN = join(projectRoot, 'bin/prentice.js')

export const prentice: Contender = {
  name: 'Prentice',
  configure: ({ home, url }) => ({
    PRENTICE_HOME: join(home, '.prentice'),
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: 'bench-key',
    PRENTICE_MODEL: 'mock',
    PRENTICE_CONTEXT_WINDOW: String(CONTEXT_WINDOW),
  }),
  command: (message, { resume }) => [process.execPath, BIN, 'run', ...(resume ? ['--session', 'long'] : []), message],
  callsToRead: (paths) => [
    { name: 'select_skill', arguments: { skill_name: 'files' } },
    ...paths.map((path) => ({ name: 'read_file', arguments: { path } })),
  ],
  settle: (seat) =>
    execa(process.execPath, [BIN, 'skills', 'search', 'report'], {
      cwd: seat.cwd,
      env: { HOME: seat.home, ...prentice.configure(seat) },
    }),
  async extendChat(seat, requests) {
    const app = createApp({
      userHome: seat.home,
      cwd: seat.cwd,
      env: { ...prentice.configure(seat), ...LONG_CHAT_ENV },
    })
    const { id } = await app.api.chats.create({ id: 'long', cwd: seat.cwd })
    for (const text of requests) await app.api.chats.run({ chatId: id, text })
    await app.close()
  },
}

export function peersIn(folder: string): Contender[] {
  return [pi(folder), codex(folder)]
}

/** Starts pi on the server that `configurePi` named. */
export function piCommand(folder: string): string[] {
  const script = join(folder, 'node_modules', PEER_PACKAGES.pi, 'dist/bundle/cli.js')
  return [process.execPath, script, '--approve', '--provider', 'mock', '--model', 'mock']
}

export function configurePi({ home, url }: Seat, contextWindow: number = CONTEXT_WINDOW): NodeJS.ProcessEnv {
  const models = [{ id: 'mock', contextWindow, maxTokens: 8192 }]
  const providers = { mock: { baseUrl: url, api: 'openai-completions', apiKey: 'x', models } }
  // By default pi keeps 16,384 tokens free, which is more than a small model's whole window.
  const compaction = { reserveTokens: Math.min(16_384, contextWindow / 4) }
  writeFiles(join(home, '.pi/agent'), {
    'models.json': JSON.stringify({ providers }),
    'settings.json': JSON.stringify({ compaction }),
  })
  return { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' }
}

function pi(folder: string): Contender {
  return {
    name: 'pi',
    configure: (seat) => configurePi(seat),
    command: (message, { resume }) => [...piCommand(folder), ...(resume ? ['-c'] : []), '-p', message],
    callsToRead: (paths) => paths.map((path) => ({ name: 'read', arguments: { path } })),
    extendChat: ({ home }, requests) =>
      extendLog(join(home, '.pi/agent/sessions/*/*.jsonl'), (entries) => {
        const [asked, replied] = entries.slice(-2)
        return requests.flatMap((text, turn) => [
          {
            ...asked,
            id: `u${turn}`,
            parentId: turn ? `a${turn - 1}` : replied?.id,
            message: { role: 'user', content: [{ type: 'text', text }], timestamp: Date.now() },
          },
          { ...replied, id: `a${turn}`, parentId: `u${turn}` },
        ])
      }),
  }
}

function codex(folder: string): Contender {
  const [binary = ''] = globSync(join(folder, 'node_modules/@openai/codex-*/vendor/*/bin/codex'))
  return {
    name: 'Codex',
    configure({ home, url }) {
      const config = `model = "mock"
model_provider = "mock"
model_context_window = ${CONTEXT_WINDOW}
check_for_update_on_startup = false
web_search = "disabled"
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false }
model_providers.mock = { name = "mock", base_url = "${url}", wire_api = "responses" }
`
      writeFiles(home, { '.codex/config.toml': config })
      return {}
    },
    command: (message, { resume }) => [binary, 'exec', ...(resume ? ['resume', '--last'] : []), message],
    callsToRead: (paths) => paths.map((path) => ({ name: 'exec_command', arguments: { cmd: `cat ${path}` } })),
    extendChat: ({ home }, requests) =>
      extendLog(join(home, '.codex/sessions/**/*.jsonl'), (entries) =>
        requests
          .flatMap((text) => [
            { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
            { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] },
          ])
          .map((payload, index) => ({
            timestamp: new Date(),
            ordinal: entries.length + index,
            type: 'response_item',
            payload,
          })),
      ),
  }
}

function extendLog(pattern: string, more: (entries: Record<string, unknown>[]) => object[]): void {
  const [file = ''] = globSync(pattern)
  const entries = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  appendFileSync(
    file,
    more(entries)
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join(''),
  )
}
