// The parts of the host and of the addon that the shim uses.

export type Decision = 'approved' | 'rejected' | 'cancelled' | 'unavailable'

export interface Caller {
  conversation?: string
  subagent?: string
  cwd?: string
  workingDir?: string
  readOnly: boolean
}

export interface Key {
  type: 'string' | 'boolean' | 'integer' | 'array'
  enum?: string[]
  default: unknown
  description: string
}

export interface Definition {
  name: string
  description: string
  parameters: object
  output: object
}

export interface Catalog {
  tools: Definition[]
  config: Record<string, Key>
}

/** A line of progress, or the wish to go on as a job and to answer the call with `interim`. */
export interface Notice {
  progress?: string
  label?: string
  interim?: { detail: string }
}

export interface NativeCancellation {
  fire(): void
}

/** Structured values cross as JSON text. */
export interface NativeCore {
  configure(settings: string): string[]
  guard(caller: string, callId: string, name: string, args: object): string | null
  call(
    caller: string,
    callId: string,
    name: string,
    args: string,
    ask: (reason: string) => Promise<Decision>,
    cancellation: NativeCancellation,
    notify: (notice: string) => void,
  ): Promise<string>
  redact(caller: string, result: string): Promise<string | null>
  observe(caller: string, finished: string): Promise<void>
}

export interface Addon {
  Core: { start(): NativeCore; catalog(): string; text(name: string, result: string): string }
  Cancellation: new () => NativeCancellation
}

export interface Schema {
  default(value: unknown): Schema
  description(text: string): Schema
  loose(): Schema
  volatile?(): Schema
}

export interface Session {
  header: { id: string; cwd?: string; origin?: string; parentSession?: string }
}

export interface Execution {
  name: string
  callId: string
  arguments: unknown
  agent?: { id: string; session?: Session }
  signal?: AbortSignal
}

interface Result {
  isError: boolean
  content: unknown
  value?: unknown
  error?: { message?: string }
}

interface PostDecision {
  kind: string
  content?: unknown
  value?: unknown
}

interface Services {
  approval: {
    request(request: object): Promise<string>
    overrideOf?(session: Session): string | undefined
    config?: { policy?: string }
  }
  userQuestions: { ask(request: object): Promise<{ answers: { selected: string[]; custom?: string }[] }> }
  sessions: { get(id: string): Session | undefined }
  sandboxPolicy: { resolve(request: { session?: Session }): { mode: string } }
  workingDirectory: { get(session: Session): unknown }
  settings: { register?(namespace: string, schema: Schema, options: object): { get(): Record<string, unknown> } }
  jobs: { start(job: object): string }
  skills: { register(skill: object): unknown }
}

export interface Context {
  tools: { register(tool: unknown): unknown; guard(guard: (exec: Execution) => string | undefined): unknown }
  logger: { warn(message: string): void }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject<Name extends keyof Services>(names: Name[], use: (services: Pick<Services, Name>) => void): unknown
  effect(start: () => () => unknown): unknown
  on(event: 'tools/pre-execute', listener: (exec: Execution, next: () => Promise<unknown>) => Promise<unknown>): unknown
  on(
    event: 'tools/post-execute',
    listener: (exec: Execution, result: Result, next: () => Promise<PostDecision>) => Promise<PostDecision>,
  ): unknown
  on(event: 'tools/result', listener: (exec: Execution, result: Result) => void): unknown
}
