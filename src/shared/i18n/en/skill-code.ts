export const skillCode = {
  badNeeds: 'The “needs” in {{file}} cannot be read: {{problems}}',
  changed:
    'The code of {{name}} has changed since it was trusted. The user must trust it again, on the Skills screen or with “prentice{{forAgent}} skills trust {{name}}”.',
  changedMeanwhile: 'The skill’s files changed just now. Look at them again.',
  doesNotLoad: 'The code of {{name}} does not load: {{cause}}',
  noCode: 'There is no code to trust: {{folder}} has no index.ts or index.js.',
  noSandbox: 'This computer has no sandbox, so trusted code can reach everything that you can, whatever it declares.',
  tooLarge: '{{folder}} is too large for a skill with code: the limit is {{files}} files and {{megabytes}} MB.',
  untrusted:
    '{{name}} has code, which runs only once the user has trusted it, on the Skills screen or with “prentice{{forAgent}} skills trust {{name}}”.',
  needs: { hosts: 'Connects to', paths: 'Reads and writes', secrets: 'Gets the secrets' },
  needsNothing: 'It asks for no hosts, other folders or secrets.',
  new: 'new',
  fileChanged: 'changed',
  notText: 'Not shown: it is not text, or is too large.',
  packageFiles_one: 'Trust also covers {{count}} file in node_modules.',
  packageFiles_other: 'Trust also covers {{count}} files in node_modules.',
  confirm: 'Let this code run? [y/N]',
  notConfirmed: 'Nothing was trusted. Add --yes to confirm without being asked.',
  trusted: '{{name}} is trusted until its files change.',
  distrusted: '{{name}} is no longer trusted.',
}
