import { calculate } from './calculate.ts'
import tool from './tool.json' with { type: 'json' }

export default [{ ...tool, execute: ({ expression }: { expression: string }): string => calculate(expression) }]
