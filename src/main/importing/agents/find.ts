import { statSync } from 'node:fs'
import { expandHome, realPathOf } from '../../base/paths.ts'
import type { ImportingDeps } from '../deps.ts'
import { type AgentHome, childrenOf, type Product } from './home.ts'
import { claudeCode, claudeDesktop } from './products/claude.ts'
import { codex } from './products/codex.ts'
import { cowAgent } from './products/cowagent.ts'
import { desireCore } from './products/desirecore.ts'
import { hermes } from './products/hermes.ts'
import { openClaw } from './products/openclaw.ts'

/** A folder goes to the first that owns it, so those with the most distinctive files come first. */
const PRODUCTS: Product[] = [claudeDesktop, desireCore, hermes, openClaw, cowAgent, codex, claudeCode]

export function findAgents(deps: ImportingDeps): AgentHome[] {
  const found = PRODUCTS.flatMap((product) =>
    product
      .usualFolders(deps)
      .flatMap((folder) => (folder ? expandHome(folder, deps.userHome) : []))
      .filter((folder) => childrenOf(folder).length > 0)
      .map((folder): [string, AgentHome] => [realPathOf(folder), { product, folder: realPathOf(folder) }]),
  )
  return [...new Map(found).values()].sort((a, b) => a.product.name.localeCompare(b.product.name, 'en'))
}

export function homeAt(deps: ImportingDeps, folder: string): AgentHome | undefined {
  if (!statSync(folder).isDirectory()) return undefined
  const product =
    findAgents(deps).find((home) => home.folder === folder)?.product ?? PRODUCTS.find(({ owns }) => owns(folder))
  return product && { product, folder }
}
