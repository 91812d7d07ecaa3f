/** The shape another language must have. Chinese has no singular, so it leaves out the `_one` forms. */
export type Translation<English> = {
  [Key in keyof English as Key extends `${string}_one` ? never : Key]: English[Key] extends string
    ? string
    : Translation<English[Key]>
}
