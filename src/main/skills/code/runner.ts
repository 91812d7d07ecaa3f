// The process in which a skill's code runs. It starts with only Node's modules, so that it starts quickly. It reads one
// request on stdin and answers with one line on stdout.
import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createRequire, registerHooks, type RegisterHooksOptions } from 'node:module'
import { join, relative, sep } from 'node:path'
import { json } from 'node:stream/consumers'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { inspect } from 'node:util'

export interface RunnerRequest {
  folder: string
  entry: string
  /** The SHA-256 of each trusted file, by path. */
  files: Record<string, string>
  /** What to run in place of the files that needed transpiling, or why they cannot run. */
  compiled: Record<string, { code: string } | { error: string }>
  /** A built-in skill may import the app's packages. */
  builtIn: boolean
  /** Marks the reply's line on stdout, so that nothing that the skill prints is taken for it. */
  marker: string
  maxResultLength: number
  /** Without it, the reply is the list of tools. */
  call?: { name: string; args: unknown }
}

export type RunnerReply = { value: unknown } | { error: string }

interface SkillTool {
  name: string
  description?: string
  parameters?: unknown
  execute(args: unknown): unknown
}

let request: RunnerRequest
const pathOf = (url: string | URL): string => relative(request.folder, fileURLToPath(url)).replaceAll(sep, '/')
const exit = process.exit.bind(process)
const writeOut = process.stdout.write.bind(process.stdout)
let answered = false

function answer(reply: RunnerReply): void {
  if (answered) return
  const line = `\n${request.marker}${JSON.stringify(reply)}\n`
  answered = true
  // Timers and sockets that the skill left open must not keep the call waiting.
  writeOut(line, () => exit(0))
}

function answerWithError(error: unknown): void {
  const cause = error instanceof Error && error.cause instanceof Error ? ` (${error.cause.message})` : ''
  const message = error instanceof Error ? error.message : typeof error === 'string' ? error : inspect(error)
  answer({ error: (message + cause).slice(0, request.maxResultLength) })
}

/** TypeScript lets an import leave out its ending, name a folder, or say `.js` for a `.ts` file. */
function withEnding(specifier: string, parent: string | undefined): string {
  if (!/^\.\.?(\/|$)/.test(specifier) || !parent?.startsWith('file:')) return specifier
  const endings = ['', '.ts', '.js', '/index.ts', '/index.js']
  const guesses = [...endings.map((ending) => specifier + ending), specifier.replace(/\.([cm]?)js$/, '.$1ts')]
  return guesses.find((guess) => Object.hasOwn(request.files, pathOf(new URL(guess, parent)))) ?? specifier
}

function formatOf(path: string, code: string): 'commonjs' | 'module' {
  const exportsByAssignment = /\b(module\.exports|exports\.\w+)\s*=/.test(code) && !/^\s*(import|export)\s/m.test(code)
  return path.endsWith('.cts') || exportsByAssignment ? 'commonjs' : 'module'
}

const HOOKS: RegisterHooksOptions = {
  resolve(specifier, context, next) {
    const resolved = next(withEnding(specifier, context.parentURL), context)
    return resolved.url.endsWith('.json') ? { ...resolved, importAttributes: { type: 'json' } } : resolved
  },
  load(url, context, next) {
    if (!url.startsWith('file:')) return next(url, context)
    const path = pathOf(url)
    const compiled = Object.hasOwn(request.compiled, path) ? request.compiled[path] : undefined
    if (compiled && 'error' in compiled) throw new SyntaxError(compiled.error)
    if (compiled) return { format: formatOf(path, compiled.code), source: compiled.code, shortCircuit: true }
    if (!request.builtIn && request.files[path] !== hash('sha256', readFileSync(new URL(url)))) {
      throw new Error(`${path} is not among the trusted files. A skill can import only files in its own folder.`)
    }
    return next(url, context)
  },
}

/** The proxy is the sandbox's only way out, and before Node 22.21 `fetch` does not follow it by itself. */
async function followProxy(): Promise<void> {
  if (!process.env.NODE_USE_ENV_PROXY || process.allowedNodeEnvironmentFlags.has('--use-env-proxy')) return
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import('undici')
  setGlobalDispatcher(new EnvHttpProxyAgent())
}

async function run(): Promise<unknown> {
  request = (await json(process.stdin)) as RunnerRequest
  await followProxy()
  registerHooks(HOOKS)
  const entry = join(request.folder, request.entry)
  // Code written for tsx or Bun expects these even in a module.
  Object.assign(globalThis, { require: createRequire(entry), __dirname: request.folder, __filename: entry })
  const exported = (await import(pathToFileURL(entry).href)) as { default?: { default?: unknown } }
  const tools = (exported.default?.default ?? exported.default) as SkillTool[]
  if (!Array.isArray(tools) || !tools.every((tool) => typeof tool?.execute === 'function')) {
    throw new Error('The default export must be an array of {name, description, parameters, execute}.')
  }
  const { call } = request
  if (!call) return tools.map(({ name, description, parameters }) => ({ name, description, parameters }))
  const tool = tools.find(({ name }) => name === call.name)
  if (!tool) throw new Error(`The skill no longer has a tool named ${call.name}.`)
  const text = textOf(await tool.execute(call.args))
  if (text.length <= request.maxResultLength) return text
  return `${text.slice(0, request.maxResultLength).toWellFormed()}\n[Cut: the result had ${text.length} characters.]`
}

function textOf(result: unknown): string {
  if (result == null) return ''
  if (typeof result !== 'object') return typeof result === 'string' ? result : inspect(result)
  return JSON.stringify(result, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value))
}

process.stdout.write = process.stderr.write.bind(process.stderr)
process.on('uncaughtException', answerWithError)
process.on('beforeExit', () => answer({ error: 'It returned a promise that can never settle.' }))
run()
  .then((value) => answer({ value }))
  .catch(answerWithError)
