import { createHash, randomBytes } from 'node:crypto'
import type { Role } from '../../shared/contract/method.ts'
import type { Database } from './database.ts'

/** Who a token stands for. A chat's token is bound to that chat and its agent. */
export interface Bearer {
  role: Role
  chatId?: string
  agentId?: string
  /** The ids of proposals that were made with a chat's token, and that the chat has not shown yet. */
  unshown?: string[]
}

export const newToken = (role: Role): string => `prentice_${role}_${randomBytes(32).toString('base64url')}`

/** Only digests are stored and compared, so neither the database nor a comparison's timing gives a token away. */
export const digestOf = (token: string): string => createHash('sha256').update(token).digest('hex')

export function createToken(db: Database, role: Role): string {
  const token = newToken(role)
  db.prepare('INSERT INTO api_tokens VALUES (?, ?, ?)').run(digestOf(token), role, new Date().toISOString())
  return token
}

export function revokeTokens(db: Database, role: Role): number {
  return db.prepare('DELETE FROM api_tokens WHERE role = ?').run(role).changes
}

export function storedBearer(db: Database, token: string): Bearer | undefined {
  return db.prepare<[string], Bearer>('SELECT role FROM api_tokens WHERE sha256 = ?').get(digestOf(token))
}
