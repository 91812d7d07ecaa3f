import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { reportWeather } from '../../../../resources/skills/weather/open-meteo.ts'

const BERLIN = { name: 'Berlin', latitude: 52.52437, longitude: 13.41053, country: 'Germany', admin1: 'Berlin' }
const NAMESAKE = { name: 'Berlin', latitude: 44.4, longitude: -71.1, country: 'United States', admin1: 'New Hampshire' }
const FORECAST = {
  timezone: 'Europe/Berlin',
  current: {
    time: '2022-07-01T09:00',
    weather_code: 2,
    temperature_2m: 0,
    apparent_temperature: -2.5,
    relative_humidity_2m: 71,
    wind_speed_10m: 11.9,
  },
  daily: {
    time: ['2022-07-01', '2022-07-02'],
    weather_code: [61, null],
    temperature_2m_min: [-1, 3],
    temperature_2m_max: [4.2, 9],
    precipitation_probability_max: [80, null],
  },
}

async function openMeteo(places: object, forecast: object = FORECAST) {
  const queries: Record<string, string>[] = []
  const server = createServer((request, response) => {
    const url = new URL(request.url!, 'http://localhost')
    queries.push(Object.fromEntries(url.searchParams))
    const reply = url.pathname === '/v1/search' ? places : forecast
    response.writeHead('error' in reply ? 400 : 200).end(JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const base = `http://127.0.0.1:${(server.address() as any).port}/v1`
  return {
    queries,
    ask: (city: string) => reportWeather(city, { places: `${base}/search`, forecast: `${base}/forecast` }),
  }
}

test('reports the best match, and names the others', async () => {
  const { ask, queries } = await openMeteo({ results: [BERLIN, NAMESAKE] })
  expect((await ask('Berlin')).split('\n')).toEqual([
    'Berlin, Germany, at 2022-07-01T09:00 (Europe/Berlin): partly cloudy, 0°C (feels like -2.5°C), humidity 71%, wind 11.9 km/h',
    '2022-07-01: slight rain, -1°C to 4.2°C, chance of precipitation 80%',
    '2022-07-02: conditions unknown, 3°C to 9°C, chance of precipitation unknown',
    'Other matches: Berlin, New Hampshire, United States',
  ])
  expect(queries[1]).toMatchObject({ latitude: '52.52437', longitude: '13.41053', timezone: 'auto' })
})

test('a name stays one value of the query, and a Chinese one is looked up in Chinese', async () => {
  const { ask, queries } = await openMeteo({ results: [BERLIN] })
  await ask('柏林&count=99')
  expect(queries[0]).toEqual({ name: '柏林&count=99', language: 'zh', count: '4' })
})

test('an unknown place and a refusal each name their cause', async () => {
  await expect((await openMeteo({ generationtime_ms: 0.5 })).ask('Nowhere')).rejects.toThrow('No place named "Nowhere"')
  const refusing = await openMeteo({ results: [BERLIN] }, { error: true, reason: 'Latitude must be in range' })
  await expect(refusing.ask('Berlin')).rejects.toThrow('Open-Meteo answered 400: Latitude must be in range')
})
