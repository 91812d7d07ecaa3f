import { type Model, modelKey } from '../../models/service.ts'
import type { Calibration } from '../../storage/chat-rows.ts'

/** No tokenizer is outside these bounds; a report that is says nothing about the next request. */
const MIN_RATIO = 0.8
const MAX_RATIO = 6
/** How far the ratio may move before the budgets follow. */
const SCALE_TOLERANCE = 1.35

/** What is known of this model's tokenizer, which is nothing if another model gave the last reply. */
export function calibrationFor({ ref }: Model, known: Calibration | undefined): Calibration {
  const model = modelKey(ref)
  return known?.model === model ? known : { model, ratio: 1, scale: 1 }
}

export function recalibrated(known: Calibration, estimatedTokens: number, reportedTokens: number): Calibration {
  const ratio = Math.min(MAX_RATIO, Math.max(MIN_RATIO, reportedTokens / estimatedTokens))
  const hasDrifted = ratio > known.scale * SCALE_TOLERANCE || ratio < known.scale / SCALE_TOLERANCE
  return { ...known, ratio, scale: hasDrifted ? Math.max(1, ratio) : known.scale }
}
