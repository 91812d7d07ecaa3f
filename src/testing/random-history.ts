import { execa } from 'execa'
import fc from 'fast-check'
import type { World } from './world.ts'

export const HISTORY_PATHS: string[] = ['persona.md', 'memory/a.md', 'memory/deep/b.md', 'tools/mcp.json']

const edit = fc.record({
  path: fc.constantFrom(...HISTORY_PATHS),
  kind: fc.constantFrom('add', 'add', 'add', 'remove', 'delete', 'mode'),
  at: fc.nat(20),
})
const step = fc.record({ line: fc.constantFrom(0, 0, 1), merges: fc.constantFrom(false, false, false, true), edit })

type Files = Map<string, { mode: string; lines: number[] }>

/**
 * Adds seeded random commits to a repository, on two lines that merge into each other. Each line of text is written once
 * and keeps its place among the others, so that `git blame` has one right answer. The last commit merges both.
 */
export async function addRandomHistory(world: World, dir: string, seed: number, count: number): Promise<void> {
  const branch = await world.git(['symbolic-ref', 'HEAD'], dir)
  const start = await world.git(['rev-parse', 'HEAD'], dir)
  const tips = [0, 1].map(() => ({ commit: start, files: new Map() as Files }))
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`
  const steps = fc.sample(step, { seed, numRuns: count })
  steps.push({ line: 0, merges: true, edit: { path: 'persona.md', kind: 'add', at: 0 } })
  const commits = steps.map(({ line, merges, edit: { path, kind, at } }, index) => {
    const [own, other] = [tips[line]!, tips[1 - line]!]
    const files: Files = structuredClone(own.files)
    const isMerge = merges && other.commit !== own.commit
    for (const [name, theirs] of isMerge ? other.files : []) {
      files.set(name, { ...theirs, lines: [...new Set([...theirs.lines, ...(files.get(name)?.lines ?? [])])] })
    }
    const file = files.get(path) ?? { mode: '100644', lines: [] }
    files.set(path, file)
    if (kind === 'add') file.lines.push(at * 1000 + index)
    else if (kind === 'remove') file.lines.splice(at % 3, 1)
    else if (kind === 'mode') file.mode = file.mode === '100644' ? '100755' : '100644'
    else if (at % 4 === 0) files.delete(path)
    const text = (lines: number[]): string =>
      lines
        .toSorted((a, b) => a - b)
        .map((id) => `- 第 ${id} line\n`)
        .join('')
    const commit = [
      `commit ${branch}\nmark :${index + 1}\ncommitter Owner <owner@example.com> ${2e9 + index} +0000\n`,
      data(`Change ${index}\n\nIts reason.`),
      `from ${own.commit}\n${isMerge ? `merge ${other.commit}\n` : ''}`,
      ...HISTORY_PATHS.map((name) => {
        const now = files.get(name)
        return now ? `M ${now.mode} inline ${name}\n${data(text(now.lines))}` : `D ${name}\n`
      }),
    ]
    tips[line] = { commit: `:${index + 1}`, files }
    return commit.join('')
  })
  await execa({ cwd: dir, env: world.env, input: commits.join('') })`git fast-import --quiet`
  await world.git(['reset', '--hard'], dir)
}
