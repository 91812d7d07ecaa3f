import { fromRuntime, need } from '../base/needs.ts'
import type { Database } from '../storage/database.ts'

export const HTTP_NEEDS = {
  ...fromRuntime('log', 'onClose', 'apiFor'),
  db: need<Database>(),
}
export type HttpDeps = typeof HTTP_NEEDS
