import { cpSync } from 'node:fs'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { ENTRIES } from './src/main/core/entries.ts'

// Everything but `dependencies` is bundled: that loads several times faster than `node_modules` does.
export default defineConfig({
  main: {
    plugins: [
      {
        name: 'pdf-character-maps',
        writeBundle: ({ dir }) => cpSync('node_modules/pdfjs-dist/cmaps', `${dir}/cmaps`, { recursive: true }),
      },
    ],
    build: {
      externalizeDeps: { exclude: ['zod'] },
      rolldownOptions: {
        input: ENTRIES,
        preserveEntrySignatures: 'allow-extension',
        output: { format: 'es', entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    // A sandboxed preload must be one CommonJS file.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [react()],
    build: { minify: true, chunkSizeWarningLimit: 1000 },
  },
})
