import { reportWeather } from './open-meteo.ts'

const OPEN_METEO = {
  places: 'https://geocoding-api.open-meteo.com/v1/search',
  forecast: 'https://api.open-meteo.com/v1/forecast',
}

export default [
  {
    name: 'get_weather',
    description: 'Get the current weather and a seven-day forecast.',
    parameters: {
      city: { type: 'string', description: 'Such as Beijing, or Paris, Texas', required: true },
    },
    execute: ({ city }: { city: string }): Promise<string> => reportWeather(city, OPEN_METEO),
  },
]
