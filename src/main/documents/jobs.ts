export interface Jobs {
  pdf(bytes: Uint8Array): Promise<string>
  docx(bytes: Uint8Array): Promise<string>
  xlsx(bytes: Uint8Array): Promise<string>
  shrinkImage(bytes: Uint8Array): Promise<Uint8Array>
}

export const jobs: Jobs = {
  pdf: async (bytes) => (await import('./pdf.ts')).pdfText(bytes),
  docx: async (bytes) => (await import('./office.ts')).docxText(bytes),
  xlsx: async (bytes) => (await import('./office.ts')).xlsxText(bytes),
  shrinkImage: async (bytes) => (await import('./shrink-image.ts')).shrinkImage(bytes),
}
