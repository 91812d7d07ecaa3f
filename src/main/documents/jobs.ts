import { type Decoded, decode } from '../text/decode.ts'
import type { Source } from './convert.ts'
import type { Sheet } from './sheets.ts'

export interface Jobs {
  decode(bytes: Uint8Array): Promise<Decoded | undefined>
  documentText(source: Source): Promise<string>
  sheets(bytes: Uint8Array): Promise<Sheet[]>
  countTiffPages(bytes: Uint8Array): Promise<number>
  pictures(input: { bytes: Uint8Array; pages: number[] }): Promise<Uint8Array[]>
  shrinkImage(bytes: Uint8Array): Promise<Uint8Array>
}

export const jobs: Jobs = {
  decode: async (bytes) => decode(bytes),
  documentText: async (source) => (await import('./convert.ts')).documentText(source),
  sheets: async (bytes) => (await import('./sheets.ts')).sheetsOf(bytes),
  countTiffPages: async (bytes) => (await (await import('./pictures.ts')).tiffPages(bytes)).length,
  pictures: async (input) => (await import('./pictures.ts')).picturesOf(input),
  shrinkImage: async (bytes) => (await import('./shrink-image.ts')).shrinkImage(bytes),
}
