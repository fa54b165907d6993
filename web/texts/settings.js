/** @import { Text } from '../types.js' */

/** @satisfies {Record<string, Text>} */
export const SETTINGS = {
  intro: [
    "The settings below hold in every project, from the next tool call on. A project's .sdd/config.json can override them.",
    '以下设置适用于所有项目，从下一次工具调用起生效。项目的 .sdd/config.json 可以覆盖它们。',
    'Los ajustes siguientes valen en todos los proyectos desde la siguiente llamada a una herramienta. El .sdd/config.json de un proyecto puede sustituirlos.',
  ],
  unreachable: [
    'The plugin did not answer. Open this page again to retry.',
    '插件没有响应。请重新打开此页面重试。',
    'El complemento no respondió. Vuelve a abrir esta página para reintentar.',
  ],
  readOnly: [
    'The host does not let this browser change settings.',
    '宿主不允许此浏览器修改设置。',
    'El anfitrión no permite cambiar los ajustes desde este navegador.',
  ],
  presets: ['Presets', '预设', 'Perfiles'],
  on: ['On', '开', 'Activado'],
  off: ['Off', '关', 'Desactivado'],
  empty: ['empty', '空', 'vacío'],
  add: ['Add', '添加', 'Añadir'],
  remove: ['Remove', '移除', 'Quitar'],
  reset: ['Reset', '恢复默认', 'Restablecer'],
  unsaved: ['Unsaved', '未保存', 'Sin guardar'],
  overridden: ['Overridden', '已被覆盖', 'Sustituido'],
  override: ['{project} uses: {value}', '{project} 使用：{value}', '{project} usa: {value}'],
  changes: ['Unsaved changes: {count}', '未保存的更改：{count}', 'Cambios sin guardar: {count}'],
  invalid: [
    'Correct before saving: {keys}',
    '保存前请更正：{keys}',
    'Corrige antes de guardar: {keys}',
  ],
  discard: ['Discard', '放弃', 'Descartar'],
  save: ['Save', '保存', 'Guardar'],
  confirmQuestion: [
    'Apply this to every project? Changes: {count}',
    '应用到所有项目？更改：{count}',
    '¿Aplicar a todos los proyectos? Cambios: {count}',
  ],
  confirm: ['Confirm', '确认', 'Confirmar'],
  back: ['Back', '返回', 'Volver'],
  checking: ['Checking…', '检查中…', 'Comprobando…'],
  unchecked: [
    'The plugin could not check the changes, so they cannot be saved yet ({error}). Press Save to try again.',
    '插件未能检查这些更改，因此暂时无法保存（{error}）。请点击“保存”重试。',
    'El complemento no pudo comprobar los cambios, así que aún no se pueden guardar ({error}). Pulsa Guardar para reintentar.',
  ],
  saving: ['Saving…', '保存中…', 'Guardando…'],
  saved: ['Saved.', '已保存。', 'Guardado.'],
  refused: [
    'DSH did not save: {keys}. Check that it is still running. It also refuses if cordis.patch.yml in its home folder, or a --patch file, has a config for this plugin. Then change that file.',
    'DSH 未能保存：{keys}。请确认它仍在运行。如果其主目录中的 cordis.patch.yml 或某个 --patch 文件含有此插件的 config，它也会拒绝保存。此时请修改该文件。',
    'DSH no guardó: {keys}. Comprueba que sigue en marcha. También se niega si cordis.patch.yml en su carpeta principal, o un archivo de --patch, tiene una config para este plugin. En ese caso, cambia ese archivo.',
  ],
}

/** @satisfies {Record<string, Text>} */
export const PROJECT = {
  title: ['Project and connection', '项目与连接', 'Proyecto y conexión'],
  choose: ['Project to check', '要检查的项目', 'Proyecto que se comprueba'],
  none: [
    'Open a conversation in a project to see its connection to Odoo, and whether work can start.',
    '在项目中打开一个对话，即可查看它与 Odoo 的连接，以及能否开始工作。',
    'Abre una conversación en un proyecto para ver su conexión con Odoo y si se puede empezar a trabajar.',
  ],
  ready: ['Ready', '已就绪', 'Listo'],
  notReady: ['Not ready', '未就绪', 'No está listo'],
  checkAgain: ['Check again', '重新检查', 'Volver a comprobar'],
  unchecked: [
    'The project could not be checked.',
    '无法检查此项目。',
    'No se pudo comprobar el proyecto.',
  ],
  inOrder: [
    'Checks that passed: {count}',
    '通过的检查：{count}',
    'Comprobaciones superadas: {count}',
  ],
  address: ['Odoo', 'Odoo', 'Odoo'],
  database: ['Database', '数据库', 'Base de datos'],
  user: ['User', '用户', 'Usuario'],
  file: ['Set in', '配置文件', 'Definido en'],
}

/** @satisfies {Record<string, Text>} */
export const GRADES = {
  good: ['OK', '正常', 'Bien'],
  limited: ['Limited', '受限', 'Limitado'],
  broken: ['Problem', '问题', 'Problema'],
}

/** @satisfies {Record<string, Text>} */
export const ENVIRONMENT_NAMES = {
  dev: ['Development', '开发', 'Desarrollo'],
  staging: ['Staging', '预发布', 'Preproducción'],
  production: ['PRODUCTION', '生产环境', 'PRODUCCIÓN'],
}

/** @satisfies {Record<string, Text>} */
export const GROUP_TITLES = {
  safeguards: ['Safeguards', '保护措施', 'Salvaguardas'],
  odoo: ['Access to Odoo', 'Odoo 访问', 'Acceso a Odoo'],
  closing: ['Evidence and review', '证据与审查', 'Evidencia y revisión'],
  finalChecks: ['Final checks', '最终检查', 'Comprobaciones finales'],
  delegation: ['Delegation', '委托', 'Delegación'],
  folders: ['Specs and folders', '规格与目录', 'Especificaciones y carpetas'],
  sources: ["Odoo's source", 'Odoo 源码', 'Código fuente de Odoo'],
  other: ['Other', '其他', 'Otros'],
}

/** @type {Record<'standard' | 'strict' | 'autonomous' | 'prototype', { label: Text, help: Text }>} */
export const PRESET_TEXTS = {
  standard: {
    label: ['Standard', '标准', 'Estándar'],
    help: [
      'The default policies. You approve each gate.',
      '默认策略。每个关卡都由你批准。',
      'Las políticas por defecto. Tú apruebas cada fase.',
    ],
  },
  strict: {
    label: ['Strict', '严格', 'Estricto'],
    help: [
      'Guards every folder. Conversations inherit nothing. Only you can accept a final check that could not run.',
      '保护所有目录。新对话不继承任何状态。未能运行的最终检查只能由你接受。',
      'Protege todas las carpetas. Las conversaciones no heredan nada. Solo tú puedes aceptar una comprobación final que no pudo ejecutarse.',
    ],
  },
  autonomous: {
    label: ['Autonomous', '自主', 'Autónomo'],
    help: [
      'The human-proxy answers the phase gates.',
      '阶段关卡由代审代理答复。',
      'El delegado aprueba las fases.',
    ],
  },
  prototype: {
    label: ['Prototype', '原型', 'Prototipo'],
    help: [
      'No spec or review needed. For throwaway databases.',
      '无需规格和审查。仅用于一次性数据库。',
      'Sin especificación ni revisión. Para bases de datos desechables.',
    ],
  },
}
