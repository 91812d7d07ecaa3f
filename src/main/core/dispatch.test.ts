import { expect, test } from 'vitest'
import { testApp } from '../../testing/test-app.ts'

test('bad input is refused with the field that is wrong', async () => {
  const { api } = await testApp()
  await expect(api.settings.update({ stepLimit: 0 })).rejects.toThrow(/Bad input for settings.update: stepLimit/)
})

test('a method is for the owner alone unless it says otherwise', async () => {
  const { core, api } = await testApp()
  await expect(core.apiFor({ role: 'member', via: 'http' }).settings.update({ theme: 'dark' })).rejects.toThrow(/owner/)
  expect((await api.settings.get()).theme).toBe('system')
})

test('only declared methods can be called', async () => {
  const api: any = (await testApp()).api
  await expect(api.settings.constructor()).rejects.toThrow('There is no method named settings.constructor.')
  await expect(api.toString.get()).rejects.toThrow('There is no method named toString.get.')
})
