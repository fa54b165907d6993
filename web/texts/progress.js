// What the run panel says of where a spec stands, and of what the person can do.

/** @import { Text } from '../types.js' */

/** @satisfies {Record<string, Text>} */
export const NOTICES = {
  adopted: [
    'This spec is from another conversation',
    '此规格来自另一个对话',
    'Esta especificación es de otra conversación',
  ],
  adoptedOpen: [
    'It is the latest spec of the project, so the agent goes on with it here. For other work, ask the agent for a new spec.',
    '它是本项目最新的规格，因此代理会在这里继续处理它。如需做其他工作，请让代理新建规格。',
    'Es la última especificación del proyecto, así que el agente la continúa aquí. Para otro trabajo, pídele una nueva.',
  ],
  adoptedDone: [
    'It is the latest spec of the project, and it is finished.',
    '它是本项目最新的规格，并且已经完成。',
    'Es la última especificación del proyecto, y está terminada.',
  ],
  other: [
    'This conversation does not work on this spec',
    '此对话没有处理这个规格',
    'Esta conversación no trabaja en esta especificación',
  ],
  otherOpen: [
    'To work on it here, tell the agent: “Go on with spec {id}.”',
    '若要在这里处理它，请告诉代理：“继续规格 {id}。”',
    'Para trabajar en ella aquí, dile al agente: «Continúa con la especificación {id}».',
  ],
  back: ['Back to this conversation', '返回此对话', 'Volver a esta conversación'],
  unreadable: [
    'The state of spec {id} is damaged, or was not written on this computer',
    '规格 {id} 的状态已损坏，或不是在这台电脑上写入的',
    'El estado de la especificación {id} está dañado o no se escribió en este equipo',
  ],
  claimedPhase: [
    'Its files say that it is at the step “{phase}”. The plugin has not checked that.',
    '其文件显示它处于“{phase}”步骤，但插件未核实。',
    'Sus archivos dicen que está en el paso «{phase}». El complemento no lo ha comprobado.',
  ],
  recover: [
    'To work on it, ask the agent for the status of spec {id}. The plugin then repairs the state, or asks you to accept it.',
    '若要处理它，请让代理查询规格 {id} 的状态。插件随后会修复状态，或请你接受它。',
    'Para trabajar en ella, pide al agente el estado de la especificación {id}. El complemento lo reparará o te pedirá que lo aceptes.',
  ],
  parked: [
    'Blocked: nobody answered this question',
    '已阻塞：没有人回答这个问题',
    'Bloqueada: nadie respondió a esta pregunta',
  ],
  outOfAttempts: [
    'Blocked: all attempts are used',
    '已阻塞：尝试次数已用完',
    'Bloqueada: se agotaron los intentos',
  ],
  attemptsUsed: [
    'The agent has used every attempt to verify the work ({max}), and may not go on without you.',
    '代理已用完全部验证尝试（{max} 次），没有你的同意不能继续。',
    'El agente agotó los intentos de verificar el trabajo ({max}) y no puede seguir sin ti.',
  ],
  byAgent: [
    'Blocked: the agent cannot go on',
    '已阻塞：代理无法继续',
    'Bloqueada: el agente no puede seguir',
  ],
  noReason: ['No reason was recorded.', '没有记录原因。', 'No se registró ningún motivo.'],
  drifted: [
    'Changed after approval: {documents}',
    '批准后被修改：{documents}',
    'Cambió tras la aprobación: {documents}',
  ],
  driftedOpen: [
    'The text is no longer the approved one. The spec cannot move on until that is settled.',
    '文本已不是获批的版本。解决此问题之前，规格无法继续。',
    'El texto ya no es el aprobado. La especificación no puede avanzar hasta resolverlo.',
  ],
  driftedDone: [
    'The spec was finished with the earlier text. Nobody has checked the work against the new one.',
    '规格是按先前的文本完成的。没有人按新文本检查过这项工作。',
    'La especificación se terminó con el texto anterior. Nadie ha comprobado el trabajo con el nuevo.',
  ],
  stale: [
    'The last verification is out of date',
    '上次验证已过时',
    'La última verificación está desactualizada',
  ],
  staleWhy: [
    'It passed, but the code, a document or the data in Odoo has changed since.',
    '验证曾经通过，但此后代码、文档或 Odoo 中的数据已有改动。',
    'Se superó, pero después cambió el código, un documento o los datos de Odoo.',
  ],
  failure: [
    'Why the last verification failed',
    '上次验证失败的原因',
    'Por qué falló la última verificación',
  ],
}

/** @satisfies {Record<string, Text>} */
export const NOW = {
  forYou: ['What you can do now', '你现在可以做什么', 'Qué puedes hacer ahora'],
  forAgent: ['What happens next', '接下来', 'Qué sigue'],
  answer: [
    "Answer the question in DSH's prompt, at the bottom of the conversation. You cannot answer in this panel.",
    '请在对话底部的 DSH 提示中回答。此面板中无法回答。',
    'Responde en el aviso de DSH, al pie de la conversación. En este panel no se puede responder.',
  ],
  answerParked: [
    'To answer, write in the chat: “Reopen spec {id}.” DSH asks you to allow that. The agent can then ask the question again.',
    '若要回答，请在对话中输入：“重新打开规格 {id}。”DSH 会请你允许此操作，之后代理可以再次提问。',
    'Para responder, escribe en el chat: «Reabre la especificación {id}». DSH te pedirá permiso. Después el agente podrá repetir la pregunta.',
  ],
  ifIdle: [
    'If the agent has stopped, tell it to go on.',
    '如果代理已停下，请让它继续。',
    'Si el agente se ha detenido, dile que continúe.',
  ],
}

/**
 * The steps that only the person can take.
 * @type {Record<string, Text>}
 */
export const PERSON_STEPS = {
  reopen: [
    'Tell the agent in the chat how to go on, and write: “Reopen spec {id}.” DSH then asks you to allow that.',
    '请在对话中告诉代理如何继续，并输入：“重新打开规格 {id}。”DSH 随后会请你允许此操作。',
    'Dile al agente en el chat cómo seguir y escribe: «Reabre la especificación {id}». DSH te pedirá permiso.',
  ],
  settleDrift: [
    'If you want the new text, tell the agent so, and you will be asked to approve it. If not, undo the edit.',
    '如果你想采用新文本，请告诉代理，随后会请你批准。否则请撤销这次修改。',
    'Si quieres el texto nuevo, díselo al agente y se te pedirá aprobarlo. Si no, deshaz el cambio.',
  ],
  sayWhatToChange: [
    'You rejected a step of this spec. Tell the agent what to change, if you have not done so yet.',
    '你拒绝了此规格的一个步骤。如果还没有说明，请告诉代理要改什么。',
    'Rechazaste un paso de esta especificación. Dile al agente qué cambiar, si aún no lo has hecho.',
  ],
  nothing: [
    'The work is finished. For more work, tell the agent what you need, and it starts a new spec.',
    '工作已完成。如需更多工作，请告诉代理你的需求，它会新建一个规格。',
    'El trabajo está terminado. Si necesitas más, díselo al agente y empezará otra especificación.',
  ],
}

/** @type {Record<string, Text>} */
export const AGENT_STEPS = {
  clarify: [
    'The agent finds out what you need. It may ask you in the chat.',
    '代理会弄清你的需求，可能会在对话中向你提问。',
    'El agente averigua qué necesitas. Puede preguntarte en el chat.',
  ],
  draftSpec: [
    'The agent writes the spec, and then asks for its approval.',
    '代理编写规格，然后请求批准。',
    'El agente escribe la especificación y después pide su aprobación.',
  ],
  draftDesign: [
    'The agent writes the design and the test plan, and then asks for their approval.',
    '代理编写设计和测试计划，然后请求批准。',
    'El agente escribe el diseño y el plan de pruebas, y después pide su aprobación.',
  ],
  reproduce: [
    'The agent shows the bug with a check that fails, and then fixes it.',
    '代理先用一个失败的检查重现缺陷，然后修复它。',
    'El agente muestra el error con una comprobación que falla y después lo corrige.',
  ],
  writeCode: [
    'The agent changes the code, and then checks each criterion.',
    '代理修改代码，然后检查每条标准。',
    'El agente cambia el código y después comprueba cada criterio.',
  ],
  configure: [
    'The agent prepares the changes to Odoo in batches. You are asked before each batch is applied.',
    '代理分批准备对 Odoo 的更改。每个批次应用之前都会征求你的同意。',
    'El agente prepara los cambios de Odoo en lotes. Se te pregunta antes de aplicar cada uno.',
  ],
  verify: [
    'The agent checks each criterion.',
    '代理检查每条标准。',
    'El agente comprueba cada criterio.',
  ],
  verifyAgain: [
    'The agent must verify the work again before the spec can be finished.',
    '代理必须重新验证，规格才能完成。',
    'El agente debe verificar el trabajo otra vez antes de terminar la especificación.',
  ],
  diagnose: [
    'The verification has failed several times. The agent must find the cause before it tries again.',
    '验证已多次失败。代理必须先找出原因，才能再次尝试。',
    'La verificación ha fallado varias veces. El agente debe encontrar la causa antes de volver a intentarlo.',
  ],
  fix: [
    'The agent fixes what is wrong, and then checks again.',
    '代理修复问题，然后再次检查。',
    'El agente corrige lo que está mal y vuelve a comprobar.',
  ],
  meetObjections: [
    'The reviewer has objections. The agent deals with them, and then asks for another review.',
    '审查代理提出了异议。代理会处理这些异议，然后请求再次审查。',
    'El revisor tiene objeciones. El agente las atiende y pide otra revisión.',
  ],
  review: [
    'An independent reviewer reads the change. After that, the spec can be finished.',
    '由独立的审查代理阅读此更改，之后规格即可完成。',
    'Un revisor independiente lee el cambio. Después se podrá terminar la especificación.',
  ],
  close: [
    'The agent asks to finish the spec.',
    '代理请求完成此规格。',
    'El agente pide terminar la especificación.',
  ],
}

/** @type {Record<string, Text>} */
export const RELATIONS = {
  own: ['This conversation', '此对话', 'Esta conversación'],
  adopted: ['Latest in the project', '本项目最新', 'La última del proyecto'],
}
