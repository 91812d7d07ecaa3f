import { expect, test } from 'vitest'
import { parseRoutine, timesOf } from './format.ts'
import { nextTimes } from './timing.ts'

const times = (yaml: string, zone: string, from: string, count = 3) =>
  nextTimes(timesOf(parseRoutine(`remind: x\n${yaml}`, 'r'), zone), Date.parse(from), count).map((time) =>
    new Date(time).toISOString().slice(5, 16),
  )

test.each([
  ['a skipped time runs late, once', '30 2 * * *', '2027-03-13T12:00Z', ['03-14T07:30', '03-15T06:30', '03-16T06:30']],
  [
    'even if asked just after the gap',
    '30 2 * * *',
    '2027-03-14T07:10Z',
    ['03-14T07:30', '03-15T06:30', '03-16T06:30'],
  ],
  ['a repeated time runs once', '30 1 * * *', '2027-11-07T00:00Z', ['11-07T05:30', '11-08T06:30', '11-09T06:30']],
  ['even if asked in the repeat', '30 1 * * *', '2027-11-07T06:10Z', ['11-08T06:30', '11-09T06:30', '11-10T06:30']],
  [
    'an interval keeps its pace back',
    '*/30 * * * *',
    '2027-11-07T05:10Z',
    ['11-07T05:30', '11-07T06:00', '11-07T06:30'],
  ],
  ['and forward', '*/30 * * * *', '2027-03-14T06:40Z', ['03-14T07:00', '03-14T07:30', '03-14T08:00']],
  ['a nickname', '@monthly', '2027-01-15T00:00Z', ['02-01T05:00', '03-01T05:00', '04-01T04:00']],
])('in New York, %s', (_, schedule, from, expected) => {
  expect(times(`schedule: ${schedule}  # bare`, 'America/New_York', from)).toEqual(expected)
})

test.each(['2027-05-17 9:00', '2027-05-17T09:00:00', '2027-05-17T01:00Z', '"2027-05-17 03:00+02:00"'])(
  'at: %s is one time',
  (at) => expect(times(`at: ${at}`, 'Asia/Shanghai', '2027-01-01')).toEqual(['05-17T01:00']),
)

test('CRLF, Chinese and a list on one line read as a clean file does', () => {
  expect(
    parseRoutine('prompt: |\r\n  总结\r\n  笔记\r\n\r\nschedule: */5 * * * *\r\nallow: files, web\r\n', 'r'),
  ).toEqual({
    prompt: '总结\n笔记',
    schedule: '*/5 * * * *',
    allow: ['files', 'web'],
  })
})

test.each([
  ['', 'either prompt or remind'],
  ['remind: a\nprompt: b\nschedule: 0 8 * * *', 'either prompt or remind'],
  ['remind: a', 'either schedule or at'],
  ['remind: a\nschedule: every day', 'five fields'],
  ['remind: a\nschedule: 0 0 8 * * *', 'five fields'],
  ['remind: a\nschedule: 0 25 * * *', 'hour'],
  ['remind: a\nschedule: 0 0 30 2 *', 'never comes'],
  ['remind: a\nat: 2027-02-30 10:00', 'a date and a time'],
  ['remind: a\nat: 2027-02-03', 'a date and a time'],
  ['remind: a\nschedule: 0 8 * * *\ntimezone: Mars/Olympus', 'Europe/Berlin'],
  ['remind: a\nschedule: 0 8 * * *\nallow: shell', 'runs no model'],
  ['remind: Close issue #42\nschedule: 0 8 * * *', '#42'],
  ['prompt: a\nschedule: 0 8 * * *\ntime_zone: UTC', 'time_zone'],
  ['prompt: a\nschedule: 0 8 * * *\nfolder: notes', 'whole path'],
  ['prompt: a\nschedule: 0 8 * * *\npaths: [~/notes]', 'needs files'],
  ['prompt: a\nschedule: 0 8 * * *\nallow: [all]', 'allow'],
])('refuses %j', (yaml, cause) => expect(() => parseRoutine(yaml, 'r')).toThrow(cause))
