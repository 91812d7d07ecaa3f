import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import type { EditBase, FileChange, Proposal } from '../shared/contract/agents.ts'
import type { Api } from '../shared/contract/index.ts'
import { causeOf, fail } from '../shared/errors.ts'
import { isNo, isYes, printable, type Terminal } from './terminal.ts'

/**
 * Opens each text file of the proposal in turn, with conflict markers where it has a conflict. Returns the edited
 * proposal, which is a new one if this one was decided meanwhile. If the edit is refused, its files are kept.
 * A conflict that markers cannot show comes first, and is settled by a question.
 */
export async function editInEditor({ agents }: Api, terminal: Terminal, proposal: Proposal): Promise<Proposal> {
  const { id } = proposal
  const files = await Promise.all(proposal.files.map((path) => agents.proposalFile({ id, path })))
  const whole = files.find(({ conflict, merged }) => conflict && merged === undefined)
  if (whole) {
    const answer = await terminal.ask(terminal.t('gate.cli.askSide', { path: printable(whole.path) }))
    if (!isYes(answer) && !isNo(answer)) return proposal
    return agents.editProposal({ id, changes: [], sides: { [whole.path]: isYes(answer) ? 'proposed' : 'current' } })
  }
  const editor = process.env.VISUAL || process.env.EDITOR
  if (!editor) throw fail('invalid', 'gate.cli.noEditor')
  const folder = mkdtempSync(join(tmpdir(), 'prentice-edit-'))
  const changes: FileChange[] = []
  const bases: Record<string, EditBase> = {}
  let edited = proposal
  let aborted = false
  for (const [index, { path, merged, after, base }] of files.entries()) {
    const text = merged ?? after
    if (text === undefined) continue
    // The editor is a command line, so the file's name must mean nothing to a shell.
    const file = join(folder, `${index + 1}-${basename(path).replace(/[^\w.-]/g, '_')}`)
    writeFileSync(file, text)
    aborted = spawnSync(`${editor} "${file}"`, { shell: true, stdio: 'inherit' }).status !== 0
    if (aborted) break
    const content = readFileSync(file)
    if (merged === undefined && content.toString() === text) continue
    changes.push({ path, content })
    bases[path] = base
  }
  if (!aborted && changes.length > 0) {
    edited = await agents.editProposal({ id, changes, bases }).catch((error: unknown) => {
      throw fail('invalid', 'gate.cli.editKept', { cause: causeOf(error), folder })
    })
  }
  rmSync(folder, { recursive: true, force: true })
  return edited
}
