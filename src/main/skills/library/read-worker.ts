import { parentPort } from 'node:worker_threads'
import type { Place } from './entry.ts'
import { createReader } from './read.ts'

const read = createReader()

parentPort?.on('message', (places: Place[]) => parentPort?.postMessage(places.map(read)))
