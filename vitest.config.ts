import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{src,bench}/**/*.test.{ts,tsx}'],
    maxWorkers: '100%',
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Tests start many processes from source, and this keeps what Node compiled for the next one.
    env: { NODE_COMPILE_CACHE: join(tmpdir(), 'prentice-test-compile-cache') },
  },
})
