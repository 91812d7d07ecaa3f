import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { FileChange, Proposal } from '../shared/contract/agents.ts'
import type { Role } from '../shared/contract/method.ts'
import { testApp } from './test-app.ts'

export const skillText = (name: string, body = 'Do it well.') =>
  `---\nname: ${name}\ndescription: Use for ${name} work.\n---\n\n${body}\n`

/** An app with its default agent, and short ways to change it. */
export async function testGate(...options: Parameters<typeof testApp>) {
  const app = await testApp(...options)
  const { agents } = app.api
  const first = await app.core.agents.current('default')
  const as = (role: Role) => app.core.apiFor({ role, via: 'library' }).agents
  const approve = ({ id, hash }: Proposal) => agents.apply({ id, hash, confirmHighRisk: true })
  return {
    ...app,
    agents,
    first,
    as,
    approve,
    /** As the model. */
    propose: (...changes: FileChange[]) => as('agent').propose({ intent: 'A change', changes }),
    /** As the owner, at once. */
    change: async (...changes: FileChange[]) => approve(await agents.propose({ changes })),
    current: () => app.core.agents.current('default'),
    onDisk: (path: string) => readFileSync(join(app.agentDir, path), 'utf8'),
    async expectClean() {
      expect(await app.git(['fsck', '--strict'])).toBe('')
      expect(await app.git(['status', '--porcelain', '--ignored'])).toBe('')
    },
  }
}
