/** English verbs and nouns whose forms no stemmer joins. A form that mostly means something else, as "left", is not here. */
const FAMILIES = `become became, begin began begun, bite bitten, blow blew blown, break broke broken, bring brought,
  build built, burn burnt, buy bought, catch caught, choose chose chosen, come came, deal dealt, dig dug,
  draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed,
  feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten,
  give gave given, go went gone goes going, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
  keep kept, know knew known, lead led, learn learnt, lend lent, lose lost, make made, mean meant, meet met, pay paid,
  ride rode ridden, ring rang, rise risen, run ran, say said, see saw seen, seek sought, sell sold, send sent,
  shake shook shaken, shoot shot, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
  stand stood, steal stole stolen, swim swam swum, take took taken, teach taught, tell told, think thought,
  throw threw thrown, understand understood, wake woke woken, wear wore worn, win won, write wrote written,
  child children, foot feet, knife knives, man men, mouse mice, person people, shelf shelves, tooth teeth, wife wives,
  woman women`

/** Each family's plain form comes first. */
export const IRREGULAR_WORDS: readonly string[][] = FAMILIES.split(',').map((family) => family.trim().split(' '))
