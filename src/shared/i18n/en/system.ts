export const system = {
  databaseDamaged:
    'The database {{file}} is damaged ({{cause}}). It was left as it is. Restore a backup, or move the file away to start empty.',
  diskFull: 'The disk that holds {{folder}} is full. Your data is as it was. Free some space and try again.',
  readOnly:
    'Prentice cannot write in {{folder}}: the disk is read-only, or you lack permission. Your data is as it was. Make it writable and try again.',
  databaseNewer:
    'The database {{file}} was written by a newer Prentice (format {{found}}; this one reads up to {{known}}). It was left as it is. Update Prentice to open it.',
  settingsDamaged:
    'The settings in {{file}} cannot be read: {{cause}}. The file was left as it is. Fix it or move it away.',
  secretInKeychain:
    'The key “{{name}}” is in the system keychain, which only the desktop app can open. To use it here, set {{variable}}.',
  secretUnreadable:
    'The system keychain could not decrypt the key “{{name}}”. Unlock the keychain, or enter the key again in Settings.',
  areas: {
    settings: 'Settings',
    provider: 'Provider',
    sandbox: 'Sandbox',
    database: 'Database',
    agents: 'Agents',
    skills: 'Skills',
  },
  status: {
    ok: 'Fine',
    warning: 'Warning',
    problem: 'Problem',
  },
  keysIn: {
    keychain:
      'Keys are encrypted with the system keychain, which only this app can open. The command line needs them in its environment, and says which variable to set.',
    locked:
      'The system keychain is locked or not running, so keys can be neither read nor saved. Unlock it and restart Prentice. If it is gone for good, delete {{file}} and enter the keys again.',
    file: 'No system keychain could be opened, so keys are kept unencrypted in a file that only you can read: {{file}}',
  },
  unencryptedKeys_one:
    'One key was saved without the keychain, and is unencrypted in {{file}}. Enter it again to encrypt it.',
  unencryptedKeys_other:
    '{{count}} keys were saved without the keychain, and are unencrypted in {{file}}. Enter them again to encrypt them.',
  doctor: {
    agentOk_one: '{{name}} is in order, with one version.',
    agentOk_other: '{{name}} is in order, with {{count}} versions.',
    agentPending_one: '{{name}} has a change waiting for review.',
    agentPending_other: '{{name}} has {{count}} changes waiting for review.',
    checkSkills: 'See every problem on the Skills screen, or with “prentice{{forAgent}} skills check”.',
    chmod: 'Run: chmod 600 "{{file}}"',
    chooseModel: 'Check its spelling, or choose another in Settings.',
    databaseOk: 'Intact, {{megabytes}} MB.',
    keysShared: 'Other users of this computer may be able to read {{file}}.',
    mendAgent: 'Nothing was replaced. Restore a backup, or look into {{folder}} with “git fsck”.',
    modelUnlisted: 'The provider answers, but does not list {{model}}.',
    brokenSkills_one: 'One skill cannot be used.',
    brokenSkills_other: '{{count}} skills cannot be used.',
    notChecked: 'Not checked, because it relies on something that has a problem.',
    setWindow: 'Enter the real figure in Settings → Models, or set PRENTICE_CONTEXT_WINDOW.',
    windowGuessed: '{{model}} is on offer. Its context window is unknown, so {{tokens, number}} tokens are assumed.',
    providerOk: '{{model}} is on offer, with a window of {{tokens, number}} tokens.',
    review: 'Review on the Agent screen, or with “prentice{{forAgent}} agent pending”.',
    sandboxOk: 'Commands run in a sandbox.',
    seeLog: 'The details are in logs/prentice.log in Prentice’s folder.',
    settingsOk: 'The settings and the key store can be read.',
    skillsOk_one: 'One skill is ready.',
    skillsOk_other: '{{count, number}} skills are ready.',
  },
  askRestore:
    'Replace the chats, agents and settings with those of this backup? The present ones are kept aside, and routines are off until you turn them on. [y/N]',
  backedUp: 'Backed up to {{file}}',
  backupBusy: 'An agent kept changing during the backup. Try again when it has finished.',
  backupExists: '{{file}} exists already. Choose another name, or add --force.',
  backupHoldsKey:
    'This backup holds one of your keys: it was committed in {{folders}}, and a history cannot be changed. Keep the file private, or replace that key.',
  backupWhileLocked:
    'The system keychain could not be opened. If a chat or a file holds one of your keys, so does this backup. To have them taken out, unlock the keychain, restart Prentice and back up again.',
  backupLockedKeys:
    'Only the app can read the keys in your keychain. If a chat or a file holds one, so does this backup. To have them taken out, back up in the app.',
  backupNewer: '{{file}} was made by a newer Prentice. Nothing was changed. Update Prentice to restore it.',
  homeInUse: 'Another Prentice window or command has this data open. Nothing was changed. Close it and try again.',
  notABackup: '{{file}} is not a whole Prentice backup ({{cause}}). Nothing was changed.',
  notConfirmed: 'Nothing was restored. Add --yes to confirm.',
  restored: 'The backup is restored. What it replaced is kept in {{keptIn}}',
  restoreFailed:
    'The backup could not be put in place ({{cause}}). Nothing was changed. Restart Prentice and try again.',
}
