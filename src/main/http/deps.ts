import type { Api } from '../../shared/contract/index.ts'
import type { Caller } from '../../shared/contract/method.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Database } from '../storage/database.ts'

export interface HttpDeps extends Pick<Runtime, 'log' | 'onClose'> {
  readonly db: Database
  apiFor(caller: Caller): Api
}
