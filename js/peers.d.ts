// The host supplies these packages at run time, and they must never be installed beside the plugin.

declare module '@deepseek-ai/dsh-tools' {
  export function defineTool(tool: {
    name: string
    description: string
    parameters: object
    output: {
      schema: object
      render(args: unknown, value: unknown): { type: 'text'; text: string }[]
      presentationMeta(args: unknown, value: unknown): unknown
    }
    execute(args: unknown, exec: import('./types.js').Execution): Promise<unknown>
  }): unknown
}

declare module '@deepseek-ai/schemastery' {
  type Schema = import('./types.js').Schema
  const z: Record<'string' | 'boolean' | 'natural', () => Schema> & {
    array(item: Schema): Schema
    union(words: string[]): Schema
    object(fields: Record<string, Schema>): Schema
  }
  export default z
}
