import * as vscode from 'vscode';
import { counted } from '../protocol/vocabulary';
import type { Editor } from './feature';

const MOST_SHOWN = 5;

/** `@sis` answers from the knowledge base, and calls no model. */
export function addChatParticipant({ context, projects }: Editor): vscode.Disposable[] {
  if (!vscode.chat?.createChatParticipant) return [];
  const participant = vscode.chat.createChatParticipant('nightshift.sis', async ({ command, prompt }, _context, stream) => {
    const api = projects.api();
    const reply = new vscode.MarkdownString();
    if (command === 'priors') reply.appendCodeblock((await api.priors()) || 'Nothing has been learned here yet.', 'markdown');
    else if (command === 'score') reply.appendText((await api.status()).line);
    else {
      const { entries } = await api.knowledge({ text: command === 'lessons' ? '' : prompt });
      if (entries.length === 0) reply.appendText('Nothing in the knowledge base matches that.');
      for (const { text, tier, status, sessions } of entries.slice(0, MOST_SHOWN)) {
        const facts = [tier, status === 'proposed' && 'unconfirmed', sessions && counted(sessions, 'session')]
          .filter(Boolean)
          .join(', ');
        reply
          .appendMarkdown('- ')
          .appendText(`${text.replace(/\s+/g, ' ')} (${facts})`)
          .appendMarkdown('\n');
      }
    }
    stream.markdown(reply);
    stream.button({ command: 'nightshift.showInsights', title: 'Open insights' });
  });
  participant.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png');
  return [participant];
}
