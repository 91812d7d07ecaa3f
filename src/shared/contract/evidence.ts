export const evidenceMethods = {}

export interface EvidenceEvents {}
