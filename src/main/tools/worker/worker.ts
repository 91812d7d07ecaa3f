import { parentPort, workerData } from 'node:worker_threads'
import type { Search } from '../files/search.ts'
import type { Page } from '../web/markdown.ts'

const jobs = {
  search: async (input: Search) => (await import('../files/search.ts')).search(input),
  page: async (input: Page) => (await import('../web/markdown.ts')).htmlToMarkdown(input),
  pdf: async (bytes: Uint8Array) => (await import('../documents/pdf.ts')).pdfText(bytes),
  docx: async (bytes: Uint8Array) => (await import('../documents/office.ts')).docxText(bytes),
  xlsx: async (bytes: Uint8Array) => (await import('../documents/office.ts')).xlsxText(bytes),
}

export type Jobs = typeof jobs

const { name, input } = workerData as { name: keyof Jobs; input: never }
parentPort?.postMessage(await jobs[name](input))
