/** @import { Text } from '../types.js' */

/** @satisfies {Record<string, Text>} */
export const PANEL = {
  run: ['Odoo run', 'Odoo 运行', 'Ejecución de Odoo'],
  beside: [
    'Follow the Odoo run beside the chat',
    '在对话旁查看 Odoo 运行状态',
    'Seguir la ejecución de Odoo junto al chat',
  ],
  inactive: [
    'The panel fills once this conversation is active. Send it a message.',
    '对话激活后，面板才会显示内容。请先发送一条消息。',
    'El panel se llena cuando la conversación está activa. Envíale un mensaje.',
  ],
  notOdoo: [
    'This conversation is not in an Odoo project.',
    '此对话不在 Odoo 项目中。',
    'Esta conversación no está en un proyecto de Odoo.',
  ],
  noSpec: [
    'This conversation has no spec yet. Tell the agent what to build or configure.',
    '此对话还没有规格。告诉代理要开发或配置什么。',
    'Esta conversación aún no tiene especificación. Dile al agente qué construir o configurar.',
  ],
  unreachable: [
    'The run could not be read, so this may be out of date. Trying again.',
    '无法读取运行状态，内容可能已过时。正在重试。',
    'No se pudo leer la ejecución; esto puede estar desactualizado. Reintentando.',
  ],
  unreadable: [
    'The state of spec {id} is damaged or was changed. Ask the agent for its status, which recovers it or asks you.',
    '规格 {id} 的状态已损坏或被改动。请让代理查询其状态，届时会恢复状态或征求你的意见。',
    'El estado de la especificación {id} está dañado o fue modificado. Pide su estado al agente: lo recuperará o te preguntará.',
  ],
  waiver: [
    'You allowed changes without a spec',
    '你已允许在没有规格的情况下更改',
    'Permitiste cambios sin especificación',
  ],
  stopped: ['Stopped', '已停止', 'Detenido'],
  release: [
    'To go on, type /odoo-sdd-stop release',
    '输入 /odoo-sdd-stop release 以继续',
    'Para continuar, escribe /odoo-sdd-stop release',
  ],
  blocked: ['Blocked until you decide', '已阻塞，等待你的决定', 'Bloqueada hasta que decidas'],
  next: ["The agent's next step:", '代理的下一步：', 'Siguiente paso del agente:'],
  phases: ['Phases', '阶段', 'Fases'],
  iterations: ['Iterations {used}/{max}', '迭代 {used}/{max}', 'Iteraciones {used}/{max}'],
  failures: ['Failures {count}/{max}', '失败 {count}/{max}', 'Fallos {count}/{max}'],
  noInstance: [
    'No Odoo instance is ready.',
    '没有可用的 Odoo 实例。',
    'No hay ninguna instancia de Odoo lista.',
  ],
  granted: ['Granted until', '授权有效至', 'Autorizada hasta'],
  notGranted: ['Not granted', '未授权', 'Sin autorizar'],
  none: ['None yet', '暂无', 'Nada todavía'],
  criteria: ['Acceptance criteria', '验收标准', 'Criterios de aceptación'],
  proven: [
    '{proven} of {count} proven',
    '已证实 {proven}/{count}',
    'Probados: {proven} de {count}',
  ],
  reviews: ['Review rounds', '审查轮次', 'Rondas de revisión'],
  round: ['Round {round}', '第 {round} 轮', 'Ronda {round}'],
  acceptedByPerson: ['Accepted by you', '你已接受', 'Aceptada por ti'],
  unjudged: ['Not judged', '未评判', 'Sin evaluar'],
  outdated: ['Changed since', '此后已有改动', 'Hubo cambios después'],
  weakCheck: ['Weak check', '检查不充分', 'Comprobación débil'],
  unknown: ['Unknown', '未知项', 'Incógnita'],
  checkpoints: ['Checkpoints', '检查点', 'Puntos de control'],
  base: ['Base', '基准', 'Base'],
  files: ['Files: {count}', '文件：{count}', 'Archivos: {count}'],
  logbook: ['Logbook', '日志', 'Bitácora'],
  someEntries: [
    '{shown} of {count}, newest first; kb.json has them all',
    '共 {count} 条，显示 {shown} 条，最新在前；全部内容见 kb.json',
    '{shown} de {count}, lo más reciente primero; kb.json las tiene todas',
  ],
  newestFirst: ['Newest first', '最新在前', 'Lo más reciente primero'],
}

/** @type {Record<string, Text>} */
export const PHASES = {
  CLARIFY: ['Clarify', '澄清', 'Aclarar'],
  READ_SPEC: ['Spec', '规格', 'Especificar'],
  ARCHITECTURE: ['Architecture', '架构', 'Arquitectura'],
  WRITE_CODE: ['Write code', '编写代码', 'Programar'],
  APPLY_CONFIG: ['Configure', '应用配置', 'Configurar'],
  VERIFY: ['Verify', '验证', 'Verificar'],
  FIX_LOOP: ['Fix', '修复', 'Corregir'],
  DONE: ['Done', '完成', 'Terminado'],
  BLOCKED: ['Blocked', '已阻塞', 'Bloqueado'],
}

/** @type {Record<string, Text>} */
export const MODES = {
  create: ['Development', '开发', 'Desarrollo'],
  bug: ['Bug fix', '缺陷修复', 'Corrección'],
  functional: ['Configuration', '功能配置', 'Configuración'],
}

/** @type {Record<string, Text>} */
export const VERDICTS = {
  PASSED: ['Verification passed', '验证通过', 'Verificación superada'],
  FAILED: ['Verification failed', '验证失败', 'Verificación fallida'],
}

/** @type {Record<string, Text>} */
export const ENVIRONMENTS = {
  dev: ['Development', '开发环境', 'Desarrollo'],
  staging: ['Staging', '预发布环境', 'Preproducción'],
  production: ['PRODUCTION', '生产环境', 'PRODUCCIÓN'],
}

/** @type {Record<string, Text>} */
export const STANDINGS = {
  planned: ['Planned', '已计划', 'Planificado'],
  proven: ['Proven', '已证实', 'Probado'],
  vouched: ['Vouched for', '已担保', 'Avalado'],
  typed: ['Typed, not checked', '仅手写，未检查', 'Anotado, sin comprobar'],
  unconfirmed: ['Unconfirmed', '待确认', 'Sin confirmar'],
  open: ['Open', '未完成', 'Pendiente'],
}

/** @type {Record<string, Text>} */
export const DEPTHS = {
  light: ['Light', '轻量', 'Ligera'],
  standard: ['Standard', '标准', 'Estándar'],
  heavy: ['Heavy', '深入', 'A fondo'],
}

/** @type {Record<string, Text>} */
export const OUTCOMES = {
  accept: ['Accepted', '已接受', 'Aceptada'],
  again: ['Another round', '需再审一轮', 'Otra ronda'],
  person: ['For you to decide', '由你决定', 'Decides tú'],
}

/** @type {Record<string, Text>} */
export const RISKS = {
  high: ['High risk', '高风险', 'Riesgo alto'],
  medium: ['Medium risk', '中风险', 'Riesgo medio'],
  low: ['Low risk', '低风险', 'Riesgo bajo'],
}

/** @type {Record<string, Text>} */
export const ENTRY_KINDS = {
  decision: ['Decision', '决定', 'Decisión'],
  blocker: ['Blocker', '阻碍', 'Bloqueo'],
  learning: ['Learning', '经验', 'Aprendizaje'],
  verdict: ['Verdict', '结论', 'Veredicto'],
  diagnosis: ['Diagnosis', '诊断', 'Diagnóstico'],
  discarded: ['Discarded', '已放弃', 'Descartado'],
}

/** @type {Record<string, Text>} */
export const DECIDERS = {
  person: ['Decided by you', '由你决定', 'Decidido por ti'],
  proxy: ['Decided by the human-proxy', '由代审代理决定', 'Decidido por el delegado'],
}
