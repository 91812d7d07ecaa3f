import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

const ALL = '{src,bench}/**/*.test.{ts,tsx}'
/** Tests that replace modules or the platform, and so need modules of their own. */
const MOCKING = [
  'src/renderer/**/*.test.{ts,tsx}',
  'src/main/tools/{jobs/jobs,sandbox/network}.test.ts',
  'src/main/agents/store/windows.test.ts',
]

export default defineConfig({
  test: {
    projects: [
      // Loading the core takes longer than most files' tests, so files share it.
      { extends: true, test: { name: 'shared', include: [ALL], exclude: MOCKING, isolate: false } },
      { extends: true, test: { name: 'isolated', include: MOCKING } },
    ],
    maxWorkers: '100%',
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Tests start many processes from source, and this keeps what Node compiled for the next one.
    env: { NODE_COMPILE_CACHE: join(tmpdir(), 'prentice-test-compile-cache') },
  },
})
