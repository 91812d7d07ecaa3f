import type { Command } from 'commander'

export function addEvidenceCommands(_agent: Command): void {}
