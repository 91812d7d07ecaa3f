import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { ImportItem } from '../../../shared/contract/importing.ts'
import { namesIn } from '../../base/folders.ts'
import type { Candidate } from '../../skills/install/candidates.ts'
import type { Source } from '../../sources/source.ts'
import type { ServerSettings } from '../../tools/mcp/config.ts'
import type { ImportingDeps } from '../deps.ts'
import type { Collector } from './collector.ts'

/** Another program that keeps an agent in a folder. */
export interface Product {
  name: string
  /** Where it keeps its agents on this computer, if it is installed. */
  usualFolders(machine: Pick<ImportingDeps, 'userHome' | 'env'>): (string | undefined)[]
  /** Whether a folder anywhere else is one of its own. */
  owns(folder: string): boolean
  read(folder: string, collect: Collector): Promise<void>
}

export interface AgentHome {
  product: Product
  folder: string
}

/** An item with its content. */
export type Thing = ImportItem & Content

export type Content =
  | { kind: 'section'; file: string; heading: string; text: string }
  | { kind: 'memory' | 'routine'; path: string; text: string }
  | { kind: 'install'; source: Source; candidate: Candidate }
  | { kind: 'server'; server: string; settings: ServerSettings }

export const hasAny = (folder: string, ...names: string[]): boolean =>
  names.some((name) => existsSync(join(folder, name)))

/** The whole paths of what a folder holds, if it can be read. */
export function childrenOf(folder: string, named: RegExp = /^[^.]/): string[] {
  const names = namesIn(folder).filter((name) => named.test(name))
  return names.sort().map((name) => join(folder, name))
}
