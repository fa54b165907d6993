/** Only Linux counts all of a process's private memory against its cap on data. */
export const CAN_CAP_DATA = process.platform === 'linux'

/**
 * The `[command, args]` that run a command with a cap on its data, and with no core dump. The shell
 * gives way to the command, so signals and the IPC channel reach it.
 */
export function withDataCap(megabytes, command, args) {
  const script = `ulimit -d ${megabytes * 1024} && ulimit -c 0 && exec "$@"`
  return ['sh', ['-c', script, 'sh', command, ...args]]
}
