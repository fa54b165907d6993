import { spawn } from 'node:child_process'

const GRACE_MS = 5000

/** One running `dsh`. The test plugins inside it talk over Node's IPC channel. */
export class HostProcess {
  /** All that it printed, on both streams. */
  output = ''
  #child

  constructor(dsh, args, { cwd, env, onMessage }) {
    this.#child = spawn(dsh, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] })
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text
      })
    }
    // The empty callback takes the error of a reply to a host that has just gone.
    const reply = (answer) => this.#child.send(answer, () => {})
    this.#child.on('message', (message) => onMessage(message, reply))

    /** Resolves, when it ends, to an error that says how. */
    this.ended = new Promise((resolve) => {
      this.#child.on('error', resolve)
      this.#child.on('close', (code, signal) => {
        resolve(new Error(`the host ended (${signal ?? `exit code ${code}`}):\n${this.output}`))
      })
    })
  }

  get alive() {
    return this.#child.exitCode === null && this.#child.signalCode === null
  }

  /**
   * Resolves to the first match of `pattern` in the output. Rejects if the host ends without one.
   */
  printed(pattern) {
    return new Promise((resolve, reject) => {
      this.#child.stdout.on('data', () => {
        const match = pattern.exec(this.output)
        if (match) resolve(match)
      })
      this.ended.then(reject)
    })
  }

  async stop(signal) {
    this.#child.kill(signal)
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), GRACE_MS)
    await this.ended
    clearTimeout(timer)
  }
}
