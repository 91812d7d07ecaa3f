import { join } from 'node:path'
import { writeFiles } from '../../src/testing/world.ts'
import { placeSkills } from '../scale/skill-set.ts'

/** Name, description and body. Each body holds a figure that no model could guess. */
const OFFICE_SKILLS = [
  [
    'travel-expenses',
    'Claim travel expenses: mileage, hotels and meals.',
    'The mileage rate is 0.47 euros a kilometre.',
  ],
  ['meeting-rooms', '预订会议室。Book a meeting room.', '预订会议室请拨打分机 6382。'],
  ['invoice-reminders', 'Write reminders for overdue invoices, with late fees.', 'Add a late fee of 38 euros.'],
  ['time-off', 'Request a holiday or other time off.', 'Give 19 days of notice before a holiday.'],
  ['equipment-orders', 'Order a laptop, a monitor or other work equipment.', 'A laptop may cost at most 1840 euros.'],
  ['parcels', '给客户寄快递。Send a parcel by courier.', '寄件时填写公司的月结账号 550917。'],
  ['visitor-badges', 'Register a visitor and print a badge.', 'A badge is valid for 11 hours.'],
  ['brand-colours', 'Use the company’s colours and fonts in a design.', 'The main colour is #2F6B4A.'],
]

/** The office's eight skills, and others up to `count`: a sample of the corpus, or else generated ones. */
export function placeLibrary(folder: string, count: number, corpus: string | undefined): void {
  const root = join(folder, '.agents/skills')
  for (const [name, description, body] of OFFICE_SKILLS) {
    const text = `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${body}\n`
    writeFiles(root, { [`${name}/SKILL.md`]: text })
  }
  if (count > OFFICE_SKILLS.length) placeSkills(root, { count: count - OFFICE_SKILLS.length, corpus })
}
