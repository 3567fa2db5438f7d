/** One expression from several alternatives, so that a long rule can be read a line at a time. */
export function anyOf(flags: string, alternatives: RegExp[]): RegExp {
  return new RegExp(alternatives.map(({ source }) => source).join('|'), flags);
}
