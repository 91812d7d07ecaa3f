import { type OfficeError, type OfficeParserAST, type OfficeParserConfig, parseOffice } from 'officeparser'
import { treeText } from './tree-text.ts'
import { spelledOut } from './word.ts'
import { partsOf } from './zip-parts.ts'

/** Warnings that mean that something a person sees is missing from the text, or wrong in it. */
const LOSS = /NOT_READ|LIMIT_EXCEEDED|PAGE_LOAD_FAILED|CHART_DATA|ENCODING_SUSPECT|FONT_UNMAPPED|ASSET_UNAVAILABLE/

export async function officeText(
  fileType: 'docx' | 'pptx' | 'odt' | 'odp' | 'rtf' | 'epub',
  bytes: Uint8Array,
): Promise<string> {
  if (fileType !== 'rtf') partsOf(bytes, () => false)
  // Without its attachments, the tree has no pictures to mark and no charts.
  const config = { fileType, extractAttachments: true, ignoreSlideMasters: true }
  const tree = await parse(fileType === 'docx' ? spelledOut(bytes) : bytes, config)
  return [...lossesOf(tree), treeText(tree)].join('\n')
}

export async function parse(bytes: Uint8Array, config: OfficeParserConfig): Promise<OfficeParserAST> {
  return parseOffice(Buffer.from(bytes), { ...config, allowRemoteAssets: false }).catch((error: OfficeError) => {
    const isLocked = error.officeIssue?.code.startsWith('PASSWORD')
    throw new Error(
      isLocked
        ? 'It is protected by a password.'
        : (error.officeIssue?.message ?? error.message.replace('[OfficeParser]: ', '')),
    )
  })
}

/** These go first, where a reader that stops early still sees them. */
export function lossesOf({ warnings }: OfficeParserAST): string[] {
  const losses = new Map(warnings.filter(({ code }) => LOSS.test(code)).map(({ code, message }) => [code, message]))
  return [...losses.values()].map((message) => `[Not fully read: ${message}]`)
}
