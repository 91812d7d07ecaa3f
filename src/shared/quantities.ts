/** In the decimal units that Hugging Face and disk makers use. */
export function sizeText(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`
  return bytes >= 999.5e3 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`
}

/** Memory is sold in binary gigabytes. */
export function memoryText(bytes: number): string {
  return `${Math.round(bytes / 2 ** 30)} GB`
}

/** How full a context window is. Rounded up, so that only an empty one shows 0%. */
export function percentUsed({ used, window }: { used: number; window: number }): number {
  return Math.min(100, Math.ceil((100 * used) / window))
}

/** Most requests cost less than a cent, so a sum under a dollar has four decimals. */
export function dollarsText(cost: number): string {
  return `$${cost.toFixed(cost < 1 ? 4 : 2)}`
}
