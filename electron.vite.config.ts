import { cpSync } from 'node:fs'
import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { build, type Plugin } from 'vite'
import { ASSETS, ENTRIES } from './src/main/base/entries.ts'

const copyAssets: Plugin = {
  name: 'copy-assets',
  writeBundle({ dir }) {
    for (const [name, path] of Object.entries(ASSETS)) cpSync(path, `${dir}/${name}`, { recursive: true })
  },
}

/** The page that shows PDF, Office files and diagrams. It is built apart, so that it shares no chunk with the window. */
const viewerPage: Plugin = {
  name: 'viewer-page',
  async closeBundle() {
    const outDir = resolve('out/viewer')
    await build({
      configFile: false,
      root: 'src/renderer/preview/viewer',
      logLevel: 'warn',
      build: { outDir, emptyOutDir: true, target: 'esnext', reportCompressedSize: false, chunkSizeWarningLimit: 4000 },
    })
    for (const folder of ['cmaps', 'standard_fonts', 'wasm']) {
      cpSync(`node_modules/pdfjs-dist/${folder}`, `${outDir}/${folder}`, { recursive: true })
    }
  },
}

/** What the document parser loads only for OCR, or for writing and drawing PDFs, none of which is asked of it. */
const UNUSED = ['tesseract.js', 'puppeteer', 'pdf-lib', '@pdf-lib/fontkit', '@napi-rs/canvas']

/** Modules that only declare things, and so can be left out where nothing of theirs is used. */
const DECLARATIONS = /\/src\/shared\//

// Everything but `dependencies` is bundled: that loads several times faster than `node_modules` does.
export default defineConfig({
  main: {
    plugins: [copyAssets],
    build: {
      // These are dependencies only for the sake of the library's types.
      externalizeDeps: { exclude: ['zod', 'i18next'] },
      rolldownOptions: {
        input: ENTRIES,
        external: UNUSED,
        preserveEntrySignatures: 'allow-extension',
        treeshake: { moduleSideEffects: [{ test: DECLARATIONS, sideEffects: false }] },
        // The PDF libraries look for their assets through `import.meta`, and are told where they are instead.
        checks: { emptyImportMeta: false },
        output: {
          // Node loads CommonJS faster, and its own modules without waking their lazy parts.
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
          // Shorter files, in ASCII, load faster and take half the memory. Stack traces keep the names of functions.
          minify: { compress: false, mangle: { keepNames: true }, codegen: { asciiOnly: true } },
          comments: { jsdoc: false, annotation: false },
        },
      },
    },
  },
  preload: {
    plugins: [viewerPage],
    // A sandboxed preload must be one CommonJS file.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [react()],
    build: {
      minify: true,
      chunkSizeWarningLimit: 1000,
      // Each file is a round trip through the main thread, so all that the first screen needs goes into one.
      rolldownOptions: {
        output: {
          codeSplitting: {
            groups: [
              { name: 'first-screen', tags: ['$initial'], priority: 1 },
              { name: 'icons', test: /node_modules\/lucide-react\// },
            ],
          },
        },
      },
    },
  },
})
