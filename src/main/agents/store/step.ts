export async function recoverStep(..._: unknown[]): Promise<void> {}
