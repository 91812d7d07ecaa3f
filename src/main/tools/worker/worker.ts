import { parentPort, workerData } from 'node:worker_threads'
import { type Jobs, jobs } from './jobs.ts'

const { name, input } = workerData as { name: keyof Jobs; input: never }
void Promise.resolve(jobs[name](input as never)).then((result) => parentPort?.postMessage(result))
