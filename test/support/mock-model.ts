import { createServer } from 'node:http';
import { once } from 'node:events';
import { DIALECTS } from './model-dialects';

/**
 * A scripted model on loopback that speaks the wire formats of four agent CLIs.
 * A script is a list of actions: {read}, {edit, from, to}, {run}, {call, input}, {say}, {hang} or {status}.
 */
export async function startMockModel() {
  let script = [];
  let serial = 0;
  let aside;
  let answeredAt = 0;
  const requests = [];
  // How long the agent took from each answer to its next request.
  const waits = [];
  const server = createServer(async (request, response) => {
    const arrivedAt = performance.now();
    const body = Buffer.concat(await request.toArray()).toString();
    const dialect = DIALECTS.find((candidate) => candidate.endpoint.test(request.url));
    if (!dialect || !body) return response.writeHead(404).end();
    // Side requests, such as titles and summaries, offer no tools and must not use up the script.
    const isMain = /"(tools|additional_tools)":\[\{|"type":"additional_tools"/.test(body);
    if (isMain) requests.push(body);
    if (isMain) waits.push(arrivedAt - answeredAt);
    const action = (isMain && script[0]) || { say: (!isMain && aside) || 'Done.' };
    if (action.hang) return;
    if (action.status) {
      response.writeHead(action.status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
      return response.end(JSON.stringify({ type: 'error', error: { type: 'api_error', message: 'scripted outage' } }));
    }
    if (isMain) script.shift();
    if (action.delayMs) await new Promise((resolve) => setTimeout(resolve, action.delayMs));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const id = `${Date.now().toString(36)}${serial++}`;
    for (const event of dialect.events(action, id, JSON.parse(body))) {
      response.write(
        `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
      );
    }
    response.end();
    answeredAt = performance.now();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    waits,
    play(actions, replyWithoutTools) {
      aside = replyWithoutTools;
      script = [...actions];
      requests.length = waits.length = 0;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
