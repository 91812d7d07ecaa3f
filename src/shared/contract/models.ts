export const modelMethods = {}

export interface ModelEvents {}
