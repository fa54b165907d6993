/** The number below which `share` of the numbers lie. */
export function quantile(numbers, share) {
  const sorted = numbers.toSorted((a, b) => a - b)
  const index = Math.min(sorted.length - 1, Math.floor(sorted.length * share))
  return sorted[index]
}

export const median = (numbers) => quantile(numbers, 0.5)
export const rounded = (number) => Number(number.toPrecision(3))

/** Milliseconds of wall time. */
export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Milliseconds of CPU time, on all threads of this process. */
export async function cpuTimed(work) {
  const start = process.cpuUsage()
  await work()
  const { user, system } = process.cpuUsage(start)
  return (user + system) / 1000
}

/** A row that sets a figure beside its target. */
export const against = (figure, limit) => ({
  figure: rounded(figure),
  target: limit,
  met: figure <= limit,
})
