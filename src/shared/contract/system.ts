export const systemMethods = {}

export interface SystemEvents {
  /** Another process wrote to this home, so anything read from it may be out of date. */
  'system.changedElsewhere': undefined
}
