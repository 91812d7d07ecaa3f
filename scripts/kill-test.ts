// Kills a process at random points of apply and rollback, and checks what each kill leaves: node scripts/kill-test.ts [kills]
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, rmSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type App, createApp } from '../src/main/app.ts'
import type { Core } from '../src/main/core/core.ts'
import { createCore } from '../src/main/core/create-core.ts'
import type { FileChange, Proposal } from '../src/shared/contract/agents.ts'

const KILLS_PER_HOME = 50
const MOST_EXTRA_KILLS = 60
const PARTS = ['memory/a.md', 'memory/b.md', 'deep/er/c.txt']

/** Every version gives all parts one stamp, so a mixture of two versions shows. */
function changesFor(stamp: string, stale: string[]): FileChange[] {
  const paths = [...PARTS, `only/${stamp}/run`]
  const written = paths.map((path) => ({ path, content: stamp, executable: path.endsWith('run') }))
  return [...written, ...stale.map((path) => ({ path, delete: true as const }))]
}

/** Applies and rolls back until it is killed. Before each it prints how long the last one took. */
async function victim({ api: { agents } }: App): Promise<never> {
  for (let took = 0, round = Math.round(Math.random()); ; round++) {
    const { versions } = await agents.history({ limit: 4 })
    const stale = (await agents.files({})).filter((path) => path.startsWith('only/'))
    const change = (): Promise<Proposal> => agents.propose({ changes: changesFor(`${process.pid}-${round}`, stale) })
    const target = round % 2 === 0 && versions[3]?.commit
    const { id, hash } = await (target ? agents.rollback({ commit: target }).catch(change) : change())
    if (took > 0) writeSync(1, `${took}\n`)
    const start = performance.now()
    await agents.apply({ id, hash, confirmHighRisk: true })
    took = performance.now() - start
  }
}

/** Returns whether the kill fell inside the journalled step. */
async function killOnce(home: string): Promise<boolean> {
  const child = spawn(process.execPath, [import.meta.filename, 'victim', home], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, NODE_COMPILE_CACHE: join(home, '..', 'compiled') },
  })
  const exited = once(child, 'exit')
  const [took] = await Promise.race([once(child.stdout, 'data'), exited])
  await sleep(Math.random() * Number.parseFloat(String(took)))
  child.kill('SIGKILL')
  assert.equal((await exited)[1], 'SIGKILL', 'the process ended by itself')

  const core = createCore({ home, env: {} })
  try {
    const wasInStep = Boolean(core.db.prepare('SELECT step FROM agent_heads').pluck().get())
    await verify(core)
    return wasInStep
  } finally {
    await core.close()
  }
}

async function verify(core: Core): Promise<void> {
  const { agents } = core.apiFor({ role: 'owner', via: 'library' })
  const agent = await core.agents.current('default')
  const git = (...args: string[]): string => execFileSync('git', args, { cwd: agent.dir, encoding: 'utf8' }).trim()
  assert.equal(git('fsck', '--strict'), '')
  assert.equal(git('--no-optional-locks', 'status', '--porcelain'), '')
  assert.equal(git('rev-parse', 'HEAD'), agent.commit)
  const stamps = await Promise.all([...PARTS, ...(await agent.list('only'))].map((path) => agent.read(path)))
  assert.equal(new Set(stamps).size, 1, 'two versions are mixed')

  const { versions, total } = await agents.history({ limit: 1_000_000 })
  assert.equal(versions.filter(({ proposalId }) => proposalId).length, total - 1, 'a commit lacks its proposal')
  const receipts = readdirSync(core.home.runs, { recursive: true }).filter((name) => String(name).endsWith('.yaml'))
  assert.equal(receipts.length, total - 1, 'receipts and commits differ')
  for (const proposal of await agents.pending({})) {
    assert.notEqual(proposal.kind, 'outside', 'the step shows as an outside edit')
    await agents.reject(proposal)
  }
}

async function main(wanted: number): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'prentice-kills-'))
  let kills = 0
  let insideStep = 0
  // Most kills miss the journalled step, so a short run goes on until one has hit it.
  for (; kills < wanted + (insideStep === 0 ? MOST_EXTRA_KILLS : 0); kills++) {
    if (await killOnce(join(root, String(Math.floor(kills / KILLS_PER_HOME))))) insideStep++
  }
  assert.ok(insideStep > 0, 'no kill fell inside a step')
  // After a failure the homes stay, to be looked at.
  rmSync(root, { recursive: true })
  console.log(JSON.stringify({ kills, insideStep }))
}

const [argument = '1000', home] = process.argv.slice(2)
await (argument === 'victim' ? victim(createApp({ home, env: {} })) : main(Number(argument)))
