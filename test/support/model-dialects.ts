function anthropicEvents(action, id, request) {
  const call =
    (action.read && ['Read', { file_path: action.read }]) ||
    (action.edit && ['Edit', { file_path: action.edit, old_string: action.from, new_string: action.to }]) ||
    (action.run && ['Bash', { command: action.run }]) ||
    (action.call && [action.call, action.input]);
  const usage = { input_tokens: 100, output_tokens: 20 };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: request.model, content: [], usage },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call ? { type: 'tool_use', id: `toolu_${id}`, name: call[0], input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) }
        : { type: 'text_delta', text: action.say },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responsesEvents(action, id, request) {
  const cmd = action.read ? `cat ${action.read}` : action.run;
  const patch =
    action.edit && `*** Begin Patch\n*** Update File: ${action.edit}\n@@\n-${action.from}\n+${action.to}\n*** End Patch`;
  const call_id = `call_${id}`;
  let item = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: action.say }] };
  if ((cmd || patch) && !request.tools?.length) {
    const code = cmd ? `tools.exec_command(${JSON.stringify({ cmd })})` : `tools.apply_patch(${JSON.stringify(patch)})`;
    item = { type: 'custom_tool_call', call_id, name: 'exec', input: `text(await ${code})` };
  } else if (cmd) item = { type: 'function_call', call_id, name: 'exec_command', arguments: JSON.stringify({ cmd }) };
  else if (patch) item = { type: 'custom_tool_call', call_id, name: 'apply_patch', input: patch };
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `resp_${id}`, usage } },
  ];
}

function geminiEvents(action) {
  const functionCall =
    (action.read && { name: 'read_file', args: { file_path: action.read } }) ||
    (action.edit && {
      name: 'replace',
      args: { file_path: action.edit, instruction: 'edit', old_string: action.from, new_string: action.to },
    }) ||
    (action.run && { name: 'run_shell_command', args: { command: action.run } });
  const content = { role: 'model', parts: [functionCall ? { functionCall } : { text: action.say }] };
  return [
    {
      candidates: [{ content, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
    },
  ];
}

function chatCompletionEvents(action, id, request) {
  const call =
    (action.read && ['view', { path: action.read }]) ||
    (action.edit && ['edit', { path: action.edit, old_str: action.from, new_str: action.to }]) ||
    (action.run && ['bash', { command: action.run, description: 'run' }]);
  const delta = call
    ? {
        role: 'assistant',
        tool_calls: [
          { index: 0, id: `call_${id}`, type: 'function', function: { name: call[0], arguments: JSON.stringify(call[1]) } },
        ],
      }
    : { role: 'assistant', content: action.say };
  const chunk = (choice) => ({
    id,
    object: 'chat.completion.chunk',
    created: 0,
    model: request.model,
    choices: [{ index: 0, ...choice }],
  });
  return [chunk({ delta }), chunk({ delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }), '[DONE]'];
}

export const DIALECTS = [
  { endpoint: /\/v1\/messages(\?|$)/, events: anthropicEvents },
  { endpoint: /\/v1\/responses/, events: responsesEvents },
  { endpoint: /:streamGenerateContent/, events: geminiEvents },
  { endpoint: /\/v1\/chat\/completions/, events: chatCompletionEvents },
];
