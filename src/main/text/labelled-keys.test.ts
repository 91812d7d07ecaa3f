import { expect, test } from 'vitest'
import { withoutPasswords } from './labelled-keys.ts'

test.each([
  ['My Wi-Fi password is hunter22.', 'hunter22'],
  ['The password for the NAS is Tr0ub4dor&3, says Ann', 'Tr0ub4dor&3'],
  ['- **Password:** swordfish\r\n- Port: 22', 'swordfish'],
  ['Her passphrase is "correct horse battery".', 'correct horse battery'],
  ['DB_PASSWORD=p.a55 in staging', 'p.a55'],
  ['The PIN is 4821', '4821'],
  ['路由器密码是abc88888，别告诉别人', 'abc88888'],
  ['邮箱密码：「芝麻开门」', '芝麻开门'],
])('the password is taken out of %j', (note, password) => {
  expect(withoutPasswords(note)).toBe(note.replace(password, '[redacted]'))
})

test.each([
  'The password is stored in the vault.',
  'Password: never share it',
  'Password: 1Password',
  'password: ${DB_PASSWORD}',
  'The password is `~/.config/pass`.',
  'The pin is v1.2.3',
  '密码是保密的',
])('%j stays as it is', (note) => {
  expect(withoutPasswords(note)).toBe(note)
})
