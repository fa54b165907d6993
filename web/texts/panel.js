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
  phases: ['Phases', '阶段', 'Fases'],
  granted: ['Granted until', '授权有效至', 'Autorizada hasta'],
  notGranted: ['Not granted', '未授权', 'Sin autorizar'],
  attempt: [
    'Attempt {used} of {max}',
    '第 {used} 次尝试（最多 {max} 次）',
    'Intento {used} de {max}',
  ],
  failures: [
    'Failed verifications: {count}',
    '验证失败次数：{count}',
    'Verificaciones fallidas: {count}',
  ],
  noInstance: [
    'No Odoo instance is ready.',
    '没有可用的 Odoo 实例。',
    'No hay ninguna instancia de Odoo lista.',
  ],
  told: ['What the agent was told', '代理收到的内容', 'Lo que se le dijo al agente'],
  specs: [
    'Specs of this project ({count})',
    '本项目的规格（{count}）',
    'Especificaciones del proyecto ({count})',
  ],
  notAccepted: ['Not checked', '未核实', 'Sin comprobar'],
  failedCriteria: ['{count} failed', '{count} 项失败', 'Fallidos: {count}'],
  staleCriteria: ['{count} out of date', '{count} 项已过时', 'Desactualizados: {count}'],
  scenario: [
    'How it is checked: {scenario}',
    '检查方式：{scenario}',
    'Cómo se comprueba: {scenario}',
  ],
  checkPassed: ['Passed: {check}', '通过：{check}', 'Superada: {check}'],
  checkPassedEarlier: ['Passed earlier: {check}', '此前通过：{check}', 'Superada antes: {check}'],
  checkFailed: ['Failed: {check}', '失败：{check}', 'Fallida: {check}'],
  expected: ['Expected: {expected}', '预期：{expected}', 'Se esperaba: {expected}'],
  finalChecks: ['Final checks', '最终检查', 'Comprobaciones finales'],
  details: ['Details', '详情', 'Detalles'],
  jobs: ['Background jobs', '后台任务', 'Tareas en segundo plano'],
  testCounts: [
    'Tests passed: {passed}. Tests failed: {failed}.',
    '测试通过：{passed}。测试失败：{failed}。',
    'Pruebas superadas: {passed}. Pruebas fallidas: {failed}.',
  ],
  interrupted: [
    'DSH was closed before this job ended, so its result is not known.',
    'DSH 在此任务结束前已关闭，因此结果未知。',
    'DSH se cerró antes de que terminara esta tarea, así que no se conoce su resultado.',
  ],
  rejections: ['What you rejected', '你拒绝的请求', 'Lo que rechazaste'],
  rejected: ['Rejected by you', '你已拒绝', 'Rechazado por ti'],
  approvedLater: [
    'You approved a later request of this kind:',
    '你后来批准了同类的另一个请求：',
    'Después aprobaste otra solicitud de este tipo:',
  ],
  wholeQuestion: ['The whole question', '完整的问题', 'La pregunta completa'],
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
  ARCHITECTURE: ['Design', '设计', 'Diseño'],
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
  port: ['Port to another version', '版本迁移', 'Migración de versión'],
  functional: ['Configuration', '功能配置', 'Configuración'],
}

/** @type {Record<string, Text>} */
export const VERDICTS = {
  PASSED: ['Verification passed', '验证通过', 'Verificación superada'],
  FAILED: ['Last verification failed', '上次验证失败', 'Falló la última verificación'],
  STALE: ['Verification out of date', '验证已过时', 'Verificación desactualizada'],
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
  vouched: ['Confirmed by you', '你已确认', 'Confirmado por ti'],
  typed: ["On the agent's word", '仅凭代理所述', 'Según el agente'],
  unconfirmed: ['For you to confirm', '待你确认', 'Debes confirmarlo'],
  untried: ['Not checked yet', '尚未检查', 'Aún sin comprobar'],
  failed: ['Failed', '失败', 'Fallido'],
  stale: ['Out of date', '已过时', 'Desactualizado'],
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

/**
 * Read out with the name of a step.
 * @type {Record<string, Text>}
 */
export const STEP_STATES = {
  ahead: ['not done yet', '尚未完成', 'pendiente'],
  current: ['in progress', '进行中', 'en curso'],
  passed: ['done', '已完成', 'hecho'],
  failed: ['failed', '失败', 'fallido'],
  stale: ['out of date', '已过时', 'desactualizado'],
  blocked: ['blocked', '已阻塞', 'bloqueado'],
  skipped: ['not needed', '不需要', 'no hizo falta'],
}

/** @type {Record<string, Text>} */
export const INSTANCE_PROBLEMS = {
  notSetUp: [
    'Tell the agent the address, the database and the user name of your Odoo. Do not send the password in the chat.',
    '请告诉代理你的 Odoo 地址、数据库和用户名。不要在对话中发送密码。',
    'Dile al agente la dirección, la base de datos y el usuario de tu Odoo. No envíes la contraseña por el chat.',
  ],
  notChosen: [
    'Tell the agent which instance to use. /odoo-sdd-doctor says more.',
    '请告诉代理使用哪个实例。输入 /odoo-sdd-doctor 可了解更多。',
    'Dile al agente qué instancia usar. /odoo-sdd-doctor da más detalles.',
  ],
  noSecret: [
    'Fill in ODOO_PASSWORD or ODOO_API_KEY in {file}. Do not send it in the chat.',
    '请在 {file} 中填写 ODOO_PASSWORD 或 ODOO_API_KEY。不要在对话中发送。',
    'Rellena ODOO_PASSWORD u ODOO_API_KEY en {file}. No lo envíes por el chat.',
  ],
  mistake: [
    'The file with its address and login cannot be used. Type /odoo-sdd-doctor to see why.',
    '保存地址和登录信息的文件无法使用。输入 /odoo-sdd-doctor 查看原因。',
    'No se puede usar el archivo con su dirección y sus credenciales. Escribe /odoo-sdd-doctor para ver por qué.',
  ],
}

/**
 * What a check looked at. None of them says how it went.
 * @type {Record<string, Text>}
 */
export const CHECKS = {
  records: [
    'the check of the records of {names}',
    '检查 {names} 的记录',
    'la comprobación de los registros de {names}',
  ],
  install: ['the installation of {names}', '安装 {names}', 'la instalación de {names}'],
  tests: ['the tests {names}', '测试 {names}', 'las pruebas {names}'],
  source: [
    'the check of the code in {names}',
    '检查 {names} 中的代码',
    'la comprobación del código de {names}',
  ],
  finalChecks: [
    'the final checks of {names}',
    '{names} 的最终检查',
    'las comprobaciones finales de {names}',
  ],
  security: [
    'the security scan of {names}',
    '{names} 的安全扫描',
    'el análisis de seguridad de {names}',
  ],
  documentation: [
    'the check of the manual of {names}',
    '检查 {names} 的手册',
    'la comprobación del manual de {names}',
  ],
  translations: [
    'the check of the translations ({names})',
    '检查翻译（{names}）',
    'la comprobación de las traducciones ({names})',
  ],
  batches: [
    'the comparison of Odoo with the batches {names}',
    '将 Odoo 与批次 {names} 比较',
    'la comparación de Odoo con los lotes {names}',
  ],
}

/**
 * Why a criterion stands as it does.
 * @type {Record<string, Text>}
 */
export const REASONS = {
  codeChanged: [
    'The code has changed since this check.',
    '此次检查之后代码已有改动。',
    'El código cambió después de esta comprobación.',
  ],
  filesChanged: [
    'The files that this check read have changed.',
    '此次检查读取的文件已有改动。',
    'Cambiaron los archivos que leyó esta comprobación.',
  ],
  dataUndone: [
    'Changes in Odoo were undone after this check.',
    '此次检查之后，Odoo 中的更改已被撤销。',
    'Se deshicieron cambios en Odoo después de esta comprobación.',
  ],
  odooChanged: [
    'The agent has changed Odoo since this check.',
    '此次检查之后代理更改了 Odoo。',
    'El agente cambió Odoo después de esta comprobación.',
  ],
  odooDiffers: [
    'A later comparison found that Odoo differs.',
    '之后的比较发现 Odoo 中的数据不一致。',
    'Una comparación posterior encontró que Odoo difiere.',
  ],
  reworded: [
    'It was reworded after its check ran.',
    '检查运行之后，它的措辞已被修改。',
    'Su texto cambió después de la comprobación.',
  ],
  showsTheBug: [
    'This is expected before the fix: the check shows the bug.',
    '修复之前这是预期结果：该检查重现了缺陷。',
    'Es lo esperado antes de la corrección: la comprobación muestra el error.',
  ],
  changedSinceFailure: [
    'The work has changed since, and the check has not run again.',
    '此后工作已有改动，但检查尚未重新运行。',
    'El trabajo cambió después, y la comprobación no se ha repetido.',
  ],
  typedFail: ['The agent says that it fails.', '代理表示该项未通过。', 'El agente dice que falla.'],
  typedPass: [
    'The agent says that it passes. The plugin saw no check.',
    '代理表示该项已通过，但插件没有看到任何检查。',
    'El agente dice que se cumple. El complemento no vio ninguna comprobación.',
  ],
  notMarked: [
    'The test plan does not mark it as passed.',
    '测试计划未将其标记为通过。',
    'El plan de pruebas no lo marca como superado.',
  ],
  manual: [
    'Only a person can check this.',
    '这一项只能由人来检查。',
    'Solo una persona puede comprobarlo.',
  ],
  otherCode: [
    'Odoo may have run an older version of the code.',
    'Odoo 运行的可能是旧版本的代码。',
    'Puede que Odoo ejecutara una versión anterior del código.',
  ],
  replacedFailure: [
    'This check took the place of another check, which had failed.',
    '此检查取代了另一个失败的检查。',
    'Esta comprobación sustituyó a otra que había fallado.',
  ],
  replacedBatch: [
    'A later batch has replaced values that were first applied for it.',
    '后来的批次替换了最初为它应用的值。',
    'Un lote posterior sustituyó valores que se aplicaron primero para él.',
  ],
  addedAfterDone: [
    'It was added or reworded after the spec was finished.',
    '它是在规格完成之后添加或修改的。',
    'Se añadió o se modificó después de terminar la especificación.',
  ],
}

/** @type {Record<string, Text>} */
export const FINAL_CHECKS = {
  code: ['Odoo runs this code', 'Odoo 运行的是此代码', 'Odoo ejecuta este código'],
  tests: ['All tests', '全部测试', 'Todas las pruebas'],
  smoke: ['Smoke test', '冒烟测试', 'Prueba de humo'],
  source: ['Checks of the source', '源代码检查', 'Comprobaciones del código'],
  lines: [
    'Changed lines that tests run',
    '测试覆盖的已改动行',
    'Líneas cambiadas que ejecutan las pruebas',
  ],
}

/** @type {Record<string, Text>} */
export const FINAL_STATES = {
  passed: ['Passed', '通过', 'Superada'],
  noted: ['See the details', '见详情', 'Ver los detalles'],
  failed: ['Failed', '失败', 'Fallida'],
  partial: ['Partly run', '部分运行', 'Ejecutada en parte'],
  notRun: ['Not run', '未运行', 'Sin ejecutar'],
}

/** @type {Record<string, Text>} */
export const JOB_STATES = {
  running: ['Running', '运行中', 'En curso'],
  succeeded: ['Succeeded', '成功', 'Terminó bien'],
  failed: ['Failed', '失败', 'Falló'],
  cancelled: ['Cancelled', '已取消', 'Cancelada'],
  interrupted: ['Interrupted', '已中断', 'Interrumpida'],
}

/** @type {Record<string, Text>} */
export const JOB_KINDS = {
  'odoo_tests/run': ['Tests', '测试', 'Pruebas'],
  'odoo_tests/smoke': ['Smoke test', '冒烟测试', 'Prueba de humo'],
  'odoo_functional/apply': ['Batch', '批次', 'Lote'],
  'odoo_functional/inspect': ['Reading from Odoo', '读取 Odoo', 'Lectura de Odoo'],
  'odoo_functional/rehearse': ['Rehearsal of a batch', '批次演练', 'Ensayo de un lote'],
  'odoo_functional/promote': [
    'Batches for another instance',
    '将批次应用到另一实例',
    'Lotes para otra instancia',
  ],
}
