import { reportWeather } from './open-meteo.ts'
import tool from './tool.json' with { type: 'json' }

const OPEN_METEO = {
  places: 'https://geocoding-api.open-meteo.com/v1/search',
  forecast: 'https://api.open-meteo.com/v1/forecast',
}

export default [{ ...tool, execute: ({ city }: { city: string }): Promise<string> => reportWeather(city, OPEN_METEO) }]
