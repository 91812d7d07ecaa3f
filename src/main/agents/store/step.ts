export const recoverStep = async (_gate: unknown, _repo: unknown, _step: string): Promise<void> => {}
