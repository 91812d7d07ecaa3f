import type { Api } from '../../shared/contract/index.ts'
import type { Caller } from '../../shared/contract/method.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Database } from '../storage/database.ts'

export const HTTP_NEEDS = {
  ...fromRuntime('log', 'onClose'),
  db: need<Database>(),
  apiFor: need<(caller: Caller) => Api>(),
}
export type HttpDeps = typeof HTTP_NEEDS
