import { serveJob } from '../base/jobs.ts'
import { jobs } from './jobs.ts'

serveJob(jobs)
