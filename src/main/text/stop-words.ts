/** Words that say nothing about a topic. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about all also am an and any are as at be been being but by can could d did do does for from had has have he her
  here him his how i if in into is it its just ll m me my of on or our please re s she should so some t than that the
  their them then there these they this those to us ve was we were what when where which who whom why will with would
  you your`.split(/\s+/),
)
