import * as vscode from 'vscode';

const LONGEST_REPLY = 2000;

/** One request to the editor's own model, preferring a small one. It is made only when the user asks for the librarian's help. */
export async function askEditorModel(prompt: string): Promise<string> {
  const models = await vscode.lm.selectChatModels();
  const model = models.find(({ family }) => /haiku|mini|flash/i.test(family)) ?? models[0];
  if (!model) throw new Error('This editor offers no language model. Try "nightshift kb consolidate --model" instead.');
  const response = await model.sendRequest([vscode.LanguageModelChatMessage.User(prompt)], {
    justification: 'To find duplicate notes in the knowledge base.',
  });
  let reply = '';
  for await (const part of response.text) if ((reply += part).length > LONGEST_REPLY) break;
  return reply;
}
