/** The events after which anything shown about an agent may be out of date. */
export const AGENT_EVENTS = ['agents.committed', 'agents.proposalsChanged', 'agents.listChanged'] as const
