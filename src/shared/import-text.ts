import type { TFunction } from 'i18next'
import type { ChatImportReport, ImportingEvents } from './contract/importing.ts'
import { sizeText } from './quantities.ts'

export function chatProgressText(
  t: TFunction,
  { chats, readBytes, bytes }: ImportingEvents['importing.progress'],
): string {
  return t('importing.chats.progress', { count: chats, read: sizeText(readBytes), size: sizeText(bytes) })
}

/** What arrived, and then whatever else there is to say, except the failures. */
export function chatReportLines(t: TFunction, report: ChatImportReport): string[] {
  const { added, cancelled, otherFiles } = report
  const counts = (['updated', 'unchanged', 'deleted', 'empty', 'filesLeftOut'] as const).filter((kind) => report[kind])
  return [
    added > 0 ? t('importing.report.added', { count: added }) : t('importing.report.none'),
    ...(cancelled ? [t('importing.report.cancelled')] : []),
    ...counts.map((kind) => t(`importing.report.${kind}`, { count: report[kind] })),
    ...(otherFiles.length > 0 ? [t('importing.report.otherFiles', { files: otherFiles.join(', ') })] : []),
  ]
}
