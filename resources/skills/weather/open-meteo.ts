import { CONDITIONS } from './conditions.ts'

const TIMEOUT_MS = 20_000
const CURRENT = [
  'weather_code',
  'temperature_2m',
  'apparent_temperature',
  'relative_humidity_2m',
  'wind_speed_10m',
] as const
const DAILY = ['weather_code', 'temperature_2m_min', 'temperature_2m_max', 'precipitation_probability_max'] as const

/** A model that lacks a value gives null for it. */
type Reading = number | null | undefined

interface Place {
  name: string
  latitude: number
  longitude: number
  admin1?: string
  country?: string
}

interface Forecast {
  timezone: string
  current: { time: string } & Record<(typeof CURRENT)[number], Reading>
  daily: { time: string[] } & Record<(typeof DAILY)[number], Reading[]>
}

/** See https://open-meteo.com/en/docs and https://open-meteo.com/en/docs/geocoding-api. */
export async function reportWeather(city: string, addresses: { places: string; forecast: string }): Promise<string> {
  const name = city.normalize('NFKC').trim()
  const language = /\p{Script=Han}/u.test(name) ? 'zh' : 'en'
  const { results = [] } = await ask<{ results?: Place[] }>(addresses.places, { name, language, count: '4' })
  const [place, ...others] = results
  if (!place) throw new Error(`No place named "${name}" was found. Try its English name, or a larger town nearby.`)

  const { timezone, current, daily } = await ask<Forecast>(addresses.forecast, {
    latitude: String(place.latitude),
    longitude: String(place.longitude),
    current: CURRENT.join(','),
    daily: DAILY.join(','),
    timezone: 'auto',
  })
  const now = [
    condition(current.weather_code),
    `${amount(current.temperature_2m, '°C')} (feels like ${amount(current.apparent_temperature, '°C')})`,
    `humidity ${amount(current.relative_humidity_2m, '%')}`,
    `wind ${amount(current.wind_speed_10m, ' km/h')}`,
  ]
  const days = daily.time.map((date, day) => {
    const range = `${amount(daily.temperature_2m_min[day], '°C')} to ${amount(daily.temperature_2m_max[day], '°C')}`
    const chance = amount(daily.precipitation_probability_max[day], '%')
    return `${date}: ${condition(daily.weather_code[day])}, ${range}, chance of precipitation ${chance}`
  })
  return [
    `${label(place)}, at ${current.time} (${timezone}): ${now.join(', ')}`,
    ...days,
    ...(others.length ? [`Other matches: ${others.map(label).join('; ')}`] : []),
  ].join('\n')
}

async function ask<Reply>(address: string, query: Record<string, string>): Promise<Reply> {
  const url = `${address}?${new URLSearchParams(query).toString()}`
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error: Error) => {
    throw new Error(`Open-Meteo could not be reached: ${(error.cause instanceof Error ? error.cause : error).message}`)
  })
  const reply = (await response.json().catch(() => undefined)) as (Reply & { reason?: string }) | undefined
  if (response.ok && reply) return reply
  throw new Error(`Open-Meteo answered ${response.status}: ${reply?.reason ?? 'the reply is not JSON'}`)
}

function label({ name, admin1, country }: Place): string {
  return [...new Set([name, admin1, country])].filter(Boolean).join(', ')
}

function condition(code: Reading): string {
  return CONDITIONS[code ?? -1] ?? 'conditions unknown'
}

function amount(value: Reading, unit: string): string {
  return value == null ? 'unknown' : `${value}${unit}`
}
