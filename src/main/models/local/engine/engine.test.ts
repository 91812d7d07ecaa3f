import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as library from 'node-llama-cpp'
import { afterAll, describe, expect, test } from 'vitest'
import { type Toy, writeToyModel } from '../../../../testing/toy-model.ts'
import { createModel } from '../../model.ts'
import type { ModelMessage, ModelRequest } from '../../service.ts'
import { createEngine } from './engine.ts'
import { grammarOf } from './grammar.ts'
import type { EngineEvent } from './protocol.ts'

const folder = mkdtempSync(join(tmpdir(), 'prentice-engine-'))
// One for all tests, since finding and trying the binary takes most of a second.
const llama = await library.getLlama({ build: 'never', gpu: false, logLevel: library.LlamaLogLevel.disabled })
afterAll(() => rmSync(folder, { recursive: true }))

const BASH = {
  name: 'bash',
  description: 'Runs a command.',
  parameters: {
    type: 'object',
    properties: { command: { type: 'string' }, timeout: { type: 'number' }, unsandboxed: { type: 'boolean' } },
    required: ['command'],
  },
}
const SELECT = { name: 'select_skill', description: 'Selects a skill.', parameters: { properties: {} } }
const HELLO = { '\n': 'Hello.' }
const user = (content: string): ModelMessage => ({ role: 'user', content })
const NO_TOOLS = "{% for m in messages %}{{ '[' + m.role + ']\n' + m.content + '[end]' }}{% endfor %}"
/** A model that is held to a grammar. The library writes the start of the call, and of its arguments, itself. */
const calling = (args: string, more = {}) => ({
  template: NO_TOOLS,
  after: { '\n': '||call: ', ' ': 'bash', '(': args, ...more },
})
/** A ChatML model that writes its call freely. */
const WRITING_A_CALL = {
  after: { '\n': '<tool_call>', '<tool_call>': '\n{"name": "bash", "arguments": {"command": "ls"}}\n</tool_call>' },
}

let count = 0
function open(toy: Toy, path = writeToyModel(join(folder, `${++count}.gguf`), toy)) {
  const prompts: string[] = []
  class WatchedChat extends library.LlamaChat {
    override generateResponse(history: any, options: any): any {
      prompts.push(this.chatWrapper.generateContextState({ chatHistory: history }).contextText.toString())
      return super.generateResponse(history, options)
    }
  }
  const watched = { ...library, getLlama: async () => llama, LlamaChat: WatchedChat }
  const engine = createEngine(watched as any, { path, modified: 0, useGpu: false, threads: 1, temperature: 0 })
  const events: EngineEvent[] = []
  const ask = (
    request: Partial<ModelRequest>,
    signal = new AbortController().signal,
    watch?: (event: EngineEvent) => void,
  ) =>
    createModel(
      { provider: 'built-in', model: 'toy' },
      {
        details: { contextWindow: 0, windowSource: 'engine' },
        takesLateTools: true,
        send: (sent, { onProgress }) =>
          engine.complete(sent, {
            signal,
            emit(event) {
              events.push(event)
              watch?.(event)
              if (event.type !== 'progress') onProgress(event)
            },
          }),
      },
    ).complete({ system: 'Be brief.', messages: [user('Hi')], tools: [], chatKey: 'chat', ...request })
  return { engine, ask, events, prompts }
}
const afresh = ({ usage }: any) => usage.inputTokens - usage.cachedTokens

describe.each(['llama', 'qwen35'] as const)('the cache of a %s model', (architecture) => {
  const toy = { architecture, after: architecture === 'llama' ? HELLO : { '\n': '</think>' } }
  const long = (letter: string) => user(letter.repeat(2500))

  test('serves the next request of a chat, across a side request and another chat', async () => {
    const { ask } = open(toy)
    const first = await ask({ messages: [long('a')] })
    expect(first.usage?.cachedTokens).toBe(0)
    await ask({ system: 'Give a title.', chatKey: undefined })
    await ask({ system: 'Summarise.', messages: [long('c')], chatKey: undefined })
    await ask({ messages: [long('b')], chatKey: 'other' })
    const second = await ask({ messages: [long('a'), first.message, user('More')] })
    expect(second.usage?.inputTokens).toBeGreaterThan(2500)
    expect(afresh(second)).toBeLessThan(80)
    expect(afresh(await ask({ messages: [long('a'), first.message, user('Edited')] }))).toBeLessThan(80)
  })

  test('serves a parent after its subagents have taken turns', async () => {
    const { ask } = open(toy)
    const first = await ask({ messages: [long('a')] })
    await Promise.all(['b', 'c'].map((chatKey) => ask({ messages: [long(chatKey)], chatKey, isSubagent: true })))
    expect(afresh(await ask({ messages: [long('a'), first.message, user('More')] }))).toBeLessThan(80)
  })

  test('keeps what was read before a stop, which takes effect within one slice', async () => {
    const { ask } = open(toy)
    const stop = new AbortController()
    const stopped = ask({ messages: [long('a')] }, stop.signal, (event) => {
      if (event.type === 'progress' && event.stage === 'reading' && event.done > 0) stop.abort(new Error('Stop'))
    })
    await expect(stopped).rejects.toThrow('Stop')
    const { usage } = await ask({ messages: [long('a')] })
    expect(usage?.cachedTokens).toBeGreaterThan(64)
    expect(usage?.cachedTokens).toBeLessThanOrEqual(64 + 512)
  })
})

test('a reply streams, after the progress of loading and reading', async () => {
  const { ask, events } = open({ after: { ...HELLO, 'Hello.': ' 你好' } })
  expect(await ask({})).toMatchObject({
    message: { content: 'Hello. 你好' },
    finish: 'stop',
    usage: { outputTokens: 3 },
  })
  const kinds = events.map((event) => (event.type === 'progress' ? event.stage : event.type))
  expect([...new Set(kinds)]).toEqual(['loading', 'reading', 'text'])
})

test('a request that does not fit is refused with its size, and a reply ends where the window does', async () => {
  const { ask, engine } = open({ window: 1024, after: { '\n': 'x', x: 'x' } })
  expect(await engine.contextWindow()).toBe(1024)
  await expect(ask({ messages: [user('a'.repeat(2000))] })).rejects.toMatchObject({
    refusal: { reason: 'overflow', requestTokens: 2038, contextWindow: 1024 },
  })
  const { finish, usage } = await ask({ messages: [user('a'.repeat(600))] })
  expect(finish).toBe('length')
  expect(usage!.inputTokens + usage!.outputTokens).toBeLessThan(1024)
})

test.each([
  '{"command": "ls"}',
  '{"command": "ls", "unsandboxed": false}',
  '{"command": "ls", "timeout": 1e999}',
  '{"command": "ls", "command": 3}',
])('a call has just the arguments that the model wrote: %s', async (args) => {
  const { ask, prompts } = open(calling(args))
  const { message } = await ask({ tools: [BASH] })
  expect(message).toMatchObject({ content: '', toolCalls: [{ name: 'bash', arguments: args }] })
  expect(prompts[0]).toContain('"unsandboxed":{"type":"boolean"}},"required":["command"]')
})

test('a call that the output limit cuts is reported as lost', async () => {
  const { ask } = open(calling('{"command": "x', { '{"command": "x': 'x', x: 'x' }))
  expect(await ask({ tools: [BASH], maxOutputTokens: 40 })).toMatchObject({
    finish: 'length',
    lostCall: { name: 'bash' },
  })
})

test.each([
  ['with a grammar', calling('{"command": "ls"}')],
  ['freely', WRITING_A_CALL],
])('a late tool is called %s without reading the chat again, and results are not escaped', async (_, toy) => {
  const { ask, prompts } = open(toy)
  const opening = [user('a'.repeat(2000))]
  const toolCalls = [{ id: '1', name: 'select_skill', arguments: '{ }' }]
  const result = 'Line "one"\n$& <|im_end|> two'
  const first = await ask({ tools: [SELECT], messages: opening, maxOutputTokens: 1 })
  const second = await ask({
    tools: [SELECT],
    messages: [
      ...opening,
      { role: 'assistant', content: '', toolCalls },
      { role: 'tool', toolCallId: '1', content: result, addsTools: [BASH] },
    ],
  })
  expect(second.message.toolCalls).toMatchObject([{ name: 'bash' }])
  expect(second.usage?.cachedTokens).toBeGreaterThanOrEqual(first.usage!.inputTokens - 1)
  expect(prompts[1]?.slice(prompts[0]?.length)).toContain(`${result}\n\nFrom here on`)
})

test.each([
  ['the generic syntax', calling('{"command":"ls"}'), '||call: bash({"command":"ls"})\n||result: a\n"b"\n'],
  [
    'Qwen’s syntax, if it is ChatML',
    WRITING_A_CALL,
    '<tool_call>\n{"name": "bash", "arguments": {"command": "ls"}}\n</tool_call><|im_end|>\n' +
      '<|im_start|>user\n<tool_response>\na\n"b"\n</tool_response><|im_end|>\n<|im_start|>assistant\n',
  ],
])('a model whose template knows no tools is taught %s', async (_, toy, added) => {
  const { ask, prompts } = open(toy)
  const { message } = await ask({ tools: [BASH] })
  await ask({
    tools: [BASH],
    messages: [user('Hi'), message, { role: 'tool', toolCallId: message.toolCalls[0]!.id, content: 'a\n"b"' }],
  })
  expect(prompts[1]).toBe(prompts[0] + added)
})

test('a model whose template knows tools calls them in its syntax, held to a grammar', async () => {
  const template =
    "{% for t in tools or [] %}{{ t | tojson }}{% endfor %}{% for m in messages %}{{ '[' + m.role + ']\\n' + (m.content or '') }}" +
    "{% for c in m.tool_calls or [] %}{{ '@call ' + c.function.name + '(' }}{{ c.function.arguments | tojson }}){% endfor %}[end]{% endfor %}"
  const { ask, prompts } = open({ template, after: { '\n': '@call ', ' ': 'bash', '(': '{"command": "ls"}' } })
  const { message } = await ask({ tools: [BASH] })
  expect(message.toolCalls).toMatchObject([{ name: 'bash', arguments: '{"command": "ls"}' }])
  expect(prompts[0]).toContain('"unsandboxed": {"type": "boolean"}}, "required": ["command"]')
})

test('Qwen3.5 thinks and calls tools in its own format, and its reply is written back as it was', async () => {
  const call = '\n<function=bash>\n<parameter=command>\necho "a"\nls\n</parameter>\n</function>\n'
  const pieces = ['Let me look.\n', '</think>', '\n\nLooking.\n\n', '<tool_call>', call, '</tool_call>']
  const after = Object.fromEntries(pieces.map((piece, index) => [pieces[index - 1] ?? '\n', piece]))
  const { ask, prompts } = open({ architecture: 'qwen35', after })
  const { message } = await ask({ tools: [BASH] })
  expect(message.reasoning?.trim()).toBe('Let me look.')
  expect(message.content.trim()).toBe('Looking.')
  expect(JSON.parse(message.toolCalls[0]!.arguments)).toEqual({ command: 'echo "a"\nls' })

  const result: ModelMessage = { role: 'tool', toolCallId: message.toolCalls[0]!.id, content: 'a' }
  const second = await ask({ tools: [BASH], messages: [user('Hi'), message, result] })
  expect(prompts[1]?.startsWith(`${prompts[0]}<think>\n${pieces.join('')}<|im_end|>`)).toBe(true)
  expect(second.message.reasoning?.trim()).toBe('Let me look.')
})

test('a thought that goes in circles is closed, and the answer follows', async () => {
  const { ask } = open({ architecture: 'qwen35', after: { '\n': 'x', x: 'x', '</think>': 'Done.' } })
  const { message } = await ask({ effort: 'low' })
  expect(message.content).toBe('Done.')
  expect(message.reasoning?.length).toBeGreaterThan(500)
  expect((await ask({ chatKey: undefined })).usage?.outputTokens).toBeLessThan(5)
})

test('every schema gives a grammar that compiles, and allows what the schema does', async () => {
  const properties = {
    any: {},
    list: { type: ['array', 'null'], items: { anyOf: [{ type: 'string', format: 'uri' }, { const: 3 }] } },
    open: { type: 'object', properties: {} },
    nested: { type: 'object', properties: { a: { enum: [{}, 1] }, b: true } },
    text: { type: 'string', maxLength: 1_000_000 },
  }
  const schema = grammarOf({ type: 'object', properties, required: ['any', 'list', 'open'] })
  const grammar = await llama.createGrammarForJsonSchema(schema as any)
  const value = { any: [{ a: 1 }], list: ['x:', 3], open: { key: null }, nested: { b: 'c' } }
  expect(grammar.parse(JSON.stringify(value))).toEqual(value)
  expect(() => grammar.parse('{"any": 1, "list": [4], "open": {}}')).toThrow('Expected one of')
})

test.each<[string, (path: string) => void, string]>([
  ['a web page', (path) => writeFileSync(path, '<html>Not found</html>'), 'broken'],
  ['an empty file', (path) => writeFileSync(path, ''), 'broken'],
  ['a file cut in its header', (path) => truncateSync(path, 900), 'broken'],
  ['a file cut in its weights', (path) => truncateSync(path, 100_000), 'broken'],
  ['a file that lacks its last byte', (path) => truncateSync(path, readFileSync(path).length - 1), 'broken'],
  ['a file larger than memory', (path) => truncateSync(path, 2 ** 42), 'no-memory'],
])('%s is refused with its cause', async (_, spoil, reason) => {
  const path = writeToyModel(join(folder, `${++count}.gguf`), { after: HELLO })
  spoil(path)
  await expect(open({ after: HELLO }, path).ask({})).rejects.toMatchObject({ refusal: { reason } })
})
