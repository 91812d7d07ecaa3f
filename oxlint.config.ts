import { defineConfig, type OxlintOverride } from 'oxlint'

/** The folders of `src/main`, from the top down. A folder imports only from the rows below its own, types included. */
export const LAYERS: string[][] = [
  ['desktop'],
  ['core'],
  ['http', 'routines', 'evidence', 'importing', 'previews', 'system'],
  ['chat'],
  ['skills'],
  ['tools'],
  ['agents', 'checkpoints', 'models', 'documents'],
  ['settings', 'sources', 'diff'],
  ['storage', 'git'],
  ['base'],
  ['text'],
]

const FRONT_ENDS = ['**/renderer/**', '**/cli/**']

function layerRule(folder: string, atOrAbove: string[]): OxlintOverride {
  const barred = atOrAbove.filter((other) => other !== folder)
  const layers = {
    regex: `^(\\.\\./)+(main/)?(${[...barred.map((other) => `${other}/`), 'app\\.ts'].join('|')})`,
    message: `${folder}/ may import only from the layers below it: see docs/architecture.md.`,
  }
  const shells = { group: folder === 'desktop' ? FRONT_ENDS : ['electron', ...FRONT_ENDS] }
  return {
    files: [`src/main/${folder}/**`],
    excludeFiles: ['**/*.test.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns: [layers, shells] }] },
  }
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'react', 'vitest'],
  categories: { correctness: 'error' },
  ignorePatterns: ['**/fixtures/**'],
  rules: {
    eqeqeq: ['error', 'smart'],
    'import/no-cycle': ['error', { ignoreTypes: true }],
    'react/rules-of-hooks': 'error',
    'react/no-danger': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-misused-promises': ['error', { checksVoidReturn: { attributes: false } }],
    'typescript/explicit-module-boundary-types': 'error',
    'typescript/unbound-method': 'off',
    'unicorn/filename-case': ['error', { case: 'kebabCase' }],
    'vitest/expect-expect': ['error', { assertFunctionNames: ['expect', 'expect*', 'expect.*', 'fc.assert'] }],
    'vitest/no-conditional-expect': 'off',
    'vitest/require-mock-type-parameters': 'off',
    'vitest/valid-expect': ['error', { maxArgs: 2 }],
  },
  overrides: [
    { files: ['resources/skills/*/scripts/**'], rules: { 'unicorn/filename-case': 'off' } },
    {
      files: ['src/shared/**'],
      rules: {
        'no-restricted-imports': [
          'error',
          { patterns: ['node:*', 'electron', '**/main/**', '**/renderer/**', '**/cli/**'] },
        ],
      },
    },
    {
      files: ['src/main/**'],
      rules: { 'no-restricted-imports': ['error', { patterns: ['electron', ...FRONT_ENDS] }] },
    },
    {
      files: ['src/main/index.ts', 'src/main/desktop/**'],
      rules: { 'no-restricted-imports': ['error', { patterns: FRONT_ENDS }] },
    },
    ...LAYERS.flatMap((row, depth) => row.map((folder) => layerRule(folder, LAYERS.slice(0, depth + 1).flat()))),
    {
      files: ['src/cli/**'],
      rules: { 'no-restricted-imports': ['error', { patterns: ['electron', '**/renderer/**', '**/desktop/**'] }] },
    },
    {
      files: ['src/preload/**'],
      rules: { 'no-restricted-imports': ['error', { patterns: ['node:*', '**/main/**', '**/renderer/**'] }] },
    },
    {
      files: ['src/renderer/**'],
      rules: {
        'no-restricted-imports': ['error', { patterns: ['node:*', 'electron', '**/main/**', '**/cli/**'] }],
      },
    },
    {
      files: ['**/*.test.ts', '**/*.test.tsx', 'src/testing/**', 'e2e/**'],
      rules: {
        'no-empty-pattern': 'off',
        'react/rules-of-hooks': 'off',
        'typescript/explicit-module-boundary-types': 'off',
        'typescript/no-explicit-any': 'off',
      },
    },
  ],
})
