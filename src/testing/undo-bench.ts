import { randomUUID } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { openTestChat } from './chat-bench.ts'
import { testWorld } from './test-app.ts'
import { type World, writeFiles } from './world.ts'

/** Everything under a folder, by relative path: its kind, its mode and its bytes. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const at = (name: string) => Buffer.from(join(folder, name), 'latin1')
  const entries = readdirSync(at(prefix), 'latin1').flatMap((base) => {
    const name = prefix + base
    const stats = lstatSync(at(name))
    const mode = (stats.mode & 0o7777).toString(8)
    if (stats.isSymbolicLink()) return [[name, `link ${readlinkSync(at(name), 'latin1')}`]]
    if (stats.isFile()) return [[name, `file ${mode} ${readFileSync(at(name), 'latin1')}`]]
    return [[name, `folder ${mode}`], ...Object.entries(treeOf(folder, `${name}/`))]
  })
  return Object.fromEntries(entries)
}

/** Records turns as the tools do, with no model and no sandbox. A second call with the world stands for another process. */
export async function undoBench(files: Record<string, string | Uint8Array> = {}, given?: World) {
  const world = given ?? (await testWorld())
  writeFiles(world.cwd, files)
  const chat = await openTestChat(world)
  const { cwd, env } = world
  const identity = { GIT_AUTHOR_NAME: 'A', GIT_COMMITTER_NAME: 'A', EMAIL: 'a@example.com' }
  /** As the user, in their own terminal. */
  const sh = async (script: string) =>
    (await execa('bash', ['-ec', script], { cwd, env: { ...env, ...identity }, extendEnv: false })).stdout
  const begin = (id: string, { chatId = chat.chatId, folder = cwd } = {}) =>
    chat.core.checkpoints.begin(
      { id, chatId, messageId: 1, replyId: 2, folder },
      { folders: [folder] },
      new AbortController().signal,
    )
  return {
    ...chat,
    sh,
    begin,
    checkpoints: chat.api.checkpoints,
    tree: () => treeOf(cwd),
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    /** Does this as the agent, in a new turn or in the given one. */
    async act(
      work: string | (() => unknown),
      { turnId = randomUUID(), ...where }: { turnId?: string; chatId?: string; folder?: string } = {},
    ) {
      const recording = await begin(turnId, where)
      try {
        await (typeof work === 'string' ? sh(work) : work())
      } finally {
        await recording.end()
      }
      return { turnId }
    },
    /** The files of the latest turn, such as `deleted a.txt`. */
    async listed(chatId = chat.chatId) {
      const turn = (await chat.api.checkpoints.turns({ chatId })).at(-1)
      return turn?.files.map(({ status, name }) => `${status} ${name}`).sort()
    },
  }
}
