export const quantile = (numbers, share) =>
  numbers.toSorted((a, b) => a - b)[
    Math.min(numbers.length - 1, Math.floor(numbers.length * share))
  ]
export const median = (numbers) => quantile(numbers, 0.5)
export const rounded = (number) => Number(number.toPrecision(3))

/** Milliseconds of wall time. */
export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** A row that sets a figure beside its target. */
export const against = (figure, limit) => ({
  figure: rounded(figure),
  target: limit,
  met: figure <= limit,
})
