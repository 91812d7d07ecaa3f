/** After these, what is shown of routines may be out of date. */
export const ROUTINE_EVENTS = [
  'routines.changed',
  'agents.committed',
  'agents.listChanged',
  'settings.changed',
] as const
