/** @import { Text } from '../types.js' */

/** The tools that have a card. @type {Record<string, Text>} */
export const TOOL_TITLES = {
  odoo_validate: ['Odoo validation', 'Odoo 校验', 'Validación de Odoo'],
  odoo_security_scan: ['Security scan', '安全扫描', 'Análisis de seguridad'],
  odoo_docs: ['Module documentation', '模块文档', 'Documentación del módulo'],
  odoo_i18n: ['Translations', '翻译', 'Traducciones'],
  odoo_tests: ['Odoo tests', 'Odoo 测试', 'Pruebas de Odoo'],
  odoo_module: ['Odoo module', 'Odoo 模块', 'Módulo de Odoo'],
  odoo_functional: ['Batch', '批次', 'Lote'],
  odoo_import: ['Import', '导入', 'Importación'],
  odoo_execute: ['Odoo call', 'Odoo 调用', 'Llamada a Odoo'],
  sdd_checkpoint: ['Checkpoint', '检查点', 'Punto de control'],
  sdd_phase: ['Spec', '规格', 'Especificación'],
}

/** @satisfies {Record<string, Text>} */
export const CARDS = {
  running: ['Running', '运行中', 'En curso'],
  ok: ['OK', '通过', 'Correcto'],
  notDone: ['Did not succeed', '未成功', 'Sin éxito'],
  notTried: ['Not tried: {count}', '未尝试：{count}', 'Sin probar: {count}'],
  brokenBefore: ['Broken before: {count}', '原已损坏：{count}', 'Ya fallaban: {count}'],
  suppressed: ['Suppressed: {count}', '已抑制：{count}', 'Suprimidos: {count}'],
  notRestored: ['Not restored: {count}', '未恢复：{count}', 'Sin restaurar: {count}'],
  doubts: ['Doubts: {count}', '疑点：{count}', 'Dudas: {count}'],
  incomplete: ['Not all was checked', '未全部检查', 'No se comprobó todo'],
  textOnly: ['See its text', '请查看文本', 'Ver el texto'],
  wentOnAsJob: ['Went on as a job', '已转为后台任务', 'Siguió como tarea'],
  unknownOutcome: ['Outcome unknown', '结果未知', 'Resultado desconocido'],
  lostData: ['Lost data', '丢失了数据', 'Perdió datos'],
  dataRemoved: ['Data was removed', '已删除数据', 'Se eliminaron datos'],
  willFail: ['Will fail', '将会失败', 'Fallará'],
  willLoseData: ['Will lose data', '将丢失数据', 'Perderá datos'],
  oldCode: ['Odoo runs old code', 'Odoo 仍在运行旧代码', 'Odoo ejecuta código antiguo'],
  restartNeeded: ['Restart needed', '需要重启', 'Hay que reiniciar'],
  verificationFailed: ['Verification failed', '验证失败', 'Verificación fallida'],
  notVerified: ['Not verified', '未通过验证', 'No verificado'],
  cannotBeApproved: ['Cannot be approved', '无法批准', 'No se puede aprobar'],
  obstacle: [
    'The batch is saved, but it cannot be approved as things are',
    '批次已保存，但目前无法批准',
    'El lote está guardado, pero no se puede aprobar por ahora',
  ],
  planned: [
    'Planned: {tally}. Nothing has changed yet.',
    '已计划：{tally}。尚未做任何更改。',
    'Planificado: {tally}. Aún no ha cambiado nada.',
  ],
  read: ['Read', '已读取', 'Leído'],
  notSent: ['Not sent', '未发送', 'No enviado'],
  checkFailed: ['Its check failed', '检查未通过', 'La comprobación falló'],
  notChecked: ['Sent, but not checked', '已发送，但未检查', 'Enviado, sin comprobar'],
  exported: ['Exported', '已导出', 'Exportado'],
  exportSize: [
    'Rows: {rows}. Columns: {columns}.',
    '行数：{rows}。列数：{columns}。',
    'Filas: {rows}. Columnas: {columns}.',
  ],
  agentsReason: ['The agent’s reason: {why}', '代理的理由：{why}', 'El motivo del agente: {why}'],
  more: ['And {count} more.', '另有 {count} 项。', 'Y {count} más.'],
  moreRows: [
    'Further rows: {count}. You see them when you are asked to approve.',
    '另有 {count} 行，请你批准时会显示。',
    'Filas adicionales: {count}. Las verás cuando se te pida la aprobación.',
  ],
  line: ['line {line}', '第 {line} 行', 'línea {line}'],
  traceback: ['Traceback', '错误堆栈', 'Traza del error'],
  text: ['What the agent was told', '代理收到的内容', 'Lo que recibió el agente'],
  inspect: ['Inspect', '查看调用', 'Inspeccionar'],
}

/** @type {Record<string, Text>} */
export const COUNTS = {
  ERROR: ['Errors: {count}', '错误：{count}', 'Errores: {count}'],
  WARN: ['Warnings: {count}', '警告：{count}', 'Avisos: {count}'],
  failed: ['Failed: {count}', '失败：{count}', 'Fallidas: {count}'],
  passed: ['Passed: {count}', '通过：{count}', 'Superadas: {count}'],
  skipped: ['Skipped: {count}', '跳过：{count}', 'Omitidas: {count}'],
}

/** @type {Record<string, Text>} */
export const SEVERITIES = {
  ERROR: ['Error', '错误', 'Error'],
  WARN: ['Warning', '警告', 'Aviso'],
  INFO: ['Note', '提示', 'Nota'],
}

/** @type {Record<string, Text>} */
export const TEST_OUTCOMES = {
  passed: ['Passed', '通过', 'Superada'],
  failed: ['Failed', '失败', 'Fallida'],
  skipped: ['Skipped', '跳过', 'Omitida'],
}

/** The words in `status` of a batch or an import. @type {Record<string, Text>} */
export const STATUSES = {
  planned: ['Planned', '已计划', 'Planificado'],
  approved: ['Approved', '已批准', 'Aprobado'],
  rehearsed: ['Rehearsed', '已演练', 'Ensayado'],
  applied: ['Applied', '已应用', 'Aplicado'],
  verified: ['Verified', '已验证', 'Verificado'],
  ready: ['Ready', '就绪', 'Listo'],
  prepared: ['Prepared', '已准备', 'Preparado'],
  previewed: ['Preview', '预览', 'Vista previa'],
  mapped: ['Mapped', '已映射', 'Asignado'],
  dropped: ['Dropped', '已移除', 'Descartado'],
  promoted: ['Promoted', '已推送', 'Promovido'],
  same: ['No difference', '无差异', 'Sin diferencias'],
  drifted: ['Odoo differs', 'Odoo 有差异', 'Odoo difiere'],
  idle: ['Nothing is running', '没有批次在运行', 'Nada en curso'],
  running: ['A batch was running', '当时有批次在运行', 'Había un lote en curso'],
  blocked: ['Blocked', '已阻塞', 'Bloqueado'],
  done: ['Done', '已完成', 'Terminado'],
  error: ['Error', '错误', 'Error'],
  failed: ['Failed', '失败', 'Fallido'],
  stopped: ['Stopped', '已停止', 'Detenido'],
  'incomplete-mapping': ['The mapping is incomplete', '映射不完整', 'Asignación incompleta'],
  locked: ['Another batch is running', '另一批次正在运行', 'Hay otro lote en curso'],
  'needs-backup': ['Needs a backup', '需要备份', 'Falta una copia de seguridad'],
  'needs-confirmation': ['Needs the agent to confirm', '需要代理确认', 'El agente debe confirmar'],
  'needs-environment': ['Needs an environment', '需要声明环境', 'Falta el entorno'],
  'needs-file': ['Needs a file', '需要文件', 'Falta un archivo'],
  'needs-mapping': ['Needs a mapping', '需要映射', 'Falta la asignación'],
  'needs-model': ['Needs a model', '需要模型', 'Falta un modelo'],
  'needs-reconcile': [
    'An earlier outcome is unknown',
    '先前的结果未知',
    'Hay un resultado desconocido',
  ],
  'no-plan': ['No plan', '没有计划', 'Sin plan'],
  'not-approved': ['Not approved', '未批准', 'No aprobado'],
  'not-connected': ['Not connected', '未连接', 'Sin conexión'],
  'not-prepared': ['Not prepared', '未准备', 'No preparado'],
  'not-ready': ['Not ready', '未就绪', 'No está listo'],
  'environment-mismatch': ['Wrong environment', '环境不符', 'Entorno equivocado'],
  'file-changed': ['The file has changed', '文件已更改', 'El archivo ha cambiado'],
  'invalid-file': ['Invalid file', '文件无效', 'Archivo no válido'],
  'not-authorised': ['Not authorized', '未授权', 'No autorizado'],
  'not-undoable': ['Cannot be undone', '无法撤销', 'No se puede deshacer'],
  'nothing-to-compensate': ['Nothing to undo', '没有可撤销的内容', 'Nada que deshacer'],
  'nothing-to-reconcile': [
    'No outcome is unknown',
    '没有未知的结果',
    'Ningún resultado desconocido',
  ],
  rejected: ['Refused', '已拒绝', 'Rechazado'],
  'scope-mismatch': ['Wrong scope', '范围不符', 'Ámbito equivocado'],
  'unknown-batch': ['Unknown batch', '未知批次', 'Lote desconocido'],
  'unsupported-version': [
    'Unsupported Odoo version',
    '不支持的 Odoo 版本',
    'Versión de Odoo no admitida',
  ],
}

/** How a batch stands in Odoo. @type {Record<string, Text>} */
export const STANDINGS = {
  holds: ['As planned', '符合计划', 'Según el plan'],
  differs: ['Differs', '有差异', 'Difiere'],
  'not-applied': ['Not applied', '未应用', 'No aplicado'],
}

/** @satisfies {Record<string, Text>} */
export const IMPORTS = {
  sheets: ['Sheets: {names}', '工作表：{names}', 'Hojas: {names}'],
  rows: ['Rows: {shown} of {count}', '{count} 行中的 {shown} 行', 'Filas: {shown} de {count}'],
  row: ['Row', '行', 'Fila'],
  column: ['Column', '列', 'Columna'],
  field: ['Field in Odoo', 'Odoo 字段', 'Campo en Odoo'],
  rules: ['Rules', '规则', 'Reglas'],
  suggestions: ['Suggested fields', '建议的字段', 'Campos sugeridos'],
  noSuggestion: ['(no suggestion)', '（无建议）', '(sin sugerencia)'],
  mapping: [
    'Where each column goes (rows: {count})',
    '各列的去向（{count} 行）',
    'Destino de cada columna (filas: {count})',
  ],
  notInFile: ['(not in the file)', '（不在文件中）', '(no está en el archivo)'],
  notImported: ['(not imported)', '（不导入）', '(no se importa)'],
  default: [
    'An empty cell gets “{value}”.',
    '空单元格取“{value}”。',
    'Una celda vacía toma «{value}».',
  ],
  replaces: ['“{from}” becomes “{to}”.', '“{from}”改为“{to}”。', '«{from}» pasa a ser «{to}».'],
  skipsRows: [
    'A row is left out if it has: {values}.',
    '含有以下值的行不导入：{values}。',
    'Se omite la fila si tiene: {values}.',
  ],
  createsMissing: [
    'Missing records are created.',
    '会创建缺少的记录。',
    'Se crean los registros que faltan.',
  ],
  fillsDown: [
    'An empty cell repeats the one above.',
    '空单元格沿用上方的值。',
    'Una celda vacía repite la de arriba.',
  ],
  clears: [
    'An empty cell empties the field.',
    '空单元格会清空该字段。',
    'Una celda vacía deja el campo vacío.',
  ],
}
