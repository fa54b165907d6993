// The parts of the host and of the addon that the shim uses.

export type Decision = 'approved' | 'rejected' | 'cancelled' | 'unavailable'

export interface Caller {
  conversation?: string
  subagent?: string
  cwd?: string
  workingDir?: string
  readOnly: boolean
  lacks: string[]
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

export interface Command {
  name: string
  description: string
  hint: string | null
}

export interface Catalog {
  commands: Command[]
  tools: Definition[]
  config: Record<string, Key>
}

/** A line of progress, or the wish to go on as a job and to answer the call with `interim`. */
export interface Notice {
  progress?: string
  label?: string
  interim?: { detail: string }
}

/** The task of a subagent that the core starts. */
export interface Brief {
  role: string
  prompt: string
  schema: object
  requestsHeading: string | null
  provider: string | null
  model: string | null
}

export interface Subagent {
  id: string
  result: Promise<{ structured?: unknown; stopReason: string }>
  dispose(): Promise<void>
}

/** What the conversation's goal should do. `text` is the objective, or the reason to block. */
export interface Wish {
  wish: 'drive' | 'complete' | 'block'
  prefix: string
  text: string
  rounds: number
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
    delegate: (brief: string) => Promise<string>,
  ): Promise<string>
  command(caller: string, name: string, input: string, cancellation: NativeCancellation): Promise<string>
  panel(caller: string): Promise<string>
  settings(callers: string): Promise<string>
  context(caller: string): string
  redact(caller: string, result: string): Promise<string | null>
  observe(caller: string, finished: string): Promise<string | null>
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
  events?: {
    type: string
    data: {
      source?: { kind: string }
      content?: { text?: string }[]
      name?: string
      callId?: string
      arguments?: string
      message?: { content: { toolCallId: string; isError?: boolean; content: { text?: string }[] }[] }
    }
  }[]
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
  sessions: { get(id: string): Session | undefined; list(): Session[] }
  subagents: {
    start(provider: string, request: object): Promise<Subagent>
    startActivation?(activation: object): Promise<Omit<Subagent, 'id'> & { childId: string }>
  }
  goals: Record<'complete' | 'clear', (agent: object, ref: unknown) => unknown> & {
    get(agent: object): { id: string; revision: number; phase: string; objective: string } | undefined
    create(agent: object, goal: object): unknown
    block(agent: object, ref: unknown, reason: object): unknown
  }
  systemPrompt: { context(context: object): unknown }
  connection: { rpc: { handle(channel: string, handler: unknown, options: object): unknown } }
  sandboxPolicy: { resolve(request: { session?: Session }): { mode: string } }
  workingDirectory: { get(session: Session): unknown }
  settings: { register?(namespace: string, schema: Schema, options: object): { get(): Record<string, unknown> } }
  jobs: { start(job: object): string }
  commands: { register(command: object): unknown }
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
