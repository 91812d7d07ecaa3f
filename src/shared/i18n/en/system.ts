export const system = {
  databaseDamaged:
    'The database {{file}} is damaged ({{cause}}). It was left as it is. Restore a backup, or move the file away to start empty.',
  databaseNewer:
    'The database {{file}} was written by a newer Prentice (format {{found}}; this one reads up to {{known}}). It was left as it is. Update Prentice to open it.',
  settingsDamaged:
    'The settings in {{file}} cannot be read: {{cause}}. The file was left as it is. Fix it or move it away.',
  secretInKeychain:
    'The key “{{name}}” is in the system keychain, which only the desktop app can open. To use it here, set {{variable}}.',
  secretUnreadable:
    'The system keychain could not decrypt the key “{{name}}”. Unlock the keychain, or enter the key again in Settings.',
}
