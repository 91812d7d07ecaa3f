export default [
  {
    name: 'calculate',
    description: 'Evaluate one mathematical expression.',
    parameters: {
      expression: { type: 'string', description: 'Such as (2 + 3) * 4, sqrt(2) or 5 km to mile', required: true },
    },
    // Imported here, so that listing the tool does not load the library.
    execute: async ({ expression }: { expression: string }): Promise<string> =>
      (await import('./calculate.ts')).calculate(expression),
  },
]
