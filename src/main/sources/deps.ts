import type { Runtime } from '../base/runtime.ts'

export type SourcesDeps = Pick<Runtime, 'userHome' | 'cwd' | 'fetch'>
