import { join } from 'node:path'

/** Files that start a process or a thread. The build makes each into `out/main/<name>.cjs`. */
export const ENTRIES = {
  index: 'src/main/index.ts',
  app: 'src/main/app.ts',
  cli: 'src/cli/start.ts',
  'core-process': 'src/main/desktop/core-process.ts',
  'skill-reader': 'src/main/skills/library/read-worker.ts',
  'skill-runner': 'src/main/skills/code/runner.ts',
  'local-engine': 'src/main/models/local/engine/process.ts',
  'sandbox-host': 'src/main/tools/sandbox/host.ts',
  'tools-worker': 'src/main/tools/worker/worker.ts',
  'documents-worker': 'src/main/documents/worker.ts',
  'database-jobs': 'src/main/system/database-jobs-thread.ts',
} as const

// Tests run the source as it is. In a build, this file is in `out/main`.
const isSource = import.meta.filename.endsWith('.ts')

export const packageRoot: string = join(import.meta.dirname, isSource ? '../../..' : '../..')

export const resourcesDir: string = join(packageRoot, 'resources')

/** Files that bundled libraries read at run time. The build copies each to `out/main/<name>`. */
export const ASSETS = {
  // Without these maps, Chinese text is missing from many PDFs.
  cmaps: 'node_modules/pdfjs-dist/cmaps',
  'pdfium.wasm': 'node_modules/@hyzyla/pdfium/dist/pdfium.wasm',
} as const

export function assetPath(name: keyof typeof ASSETS): string {
  return join(packageRoot, isSource ? ASSETS[name] : `out/main/${name}`)
}

export function entryPath(name: keyof typeof ENTRIES): string {
  return join(packageRoot, isSource ? ENTRIES[name] : `out/main/${name}.cjs`)
}
