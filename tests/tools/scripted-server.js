// A language server for tests: each line with "Bad" is an error, and each other line a warning.
// Its argument, `pull` or `push`, says how it delivers them.

const pulls = process.argv[2] === 'pull';
const documents = new Map();

function send(message) {
  const json = JSON.stringify({ jsonrpc: '2.0', ...message });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`);
}

function diagnose(uri) {
  return documents.get(uri).split('\n').map((text, line) => {
    const at = { line, character: 0 };
    return { range: { start: at, end: at }, severity: text.includes('Bad') ? 1 : 2, message: text };
  });
}

function publish(uri, diagnostics) {
  if (!pulls) send({ method: 'textDocument/publishDiagnostics', params: { uri, diagnostics } });
}

function handle({ id, method, params }) {
  const uri = params?.textDocument?.uri;
  if (method === 'initialize') {
    send({ id: 'ours', method: 'workspace/configuration', params: { items: [{}] } });
    send({ id, result: { capabilities: pulls ? { diagnosticProvider: {} } : {} } });
  } else if (method === 'textDocument/didOpen' || method === 'textDocument/didChange') {
    documents.set(uri, params.textDocument.text ?? params.contentChanges[0].text);
    // Real servers publish a quick pass first, and the slow one later.
    publish(uri, []);
    setTimeout(publish, 20, uri, diagnose(uri));
  } else if (method === 'textDocument/didClose') {
    publish(uri, []);
  } else if (method === 'textDocument/diagnostic') {
    send({ id, result: { kind: 'full', items: diagnose(uri) } });
  } else if (method === 'shutdown') {
    send({ id, result: null });
  } else if (method === 'exit') {
    process.exit(0);
  }
}

let input = Buffer.alloc(0);
for await (const chunk of process.stdin) {
  input = Buffer.concat([input, chunk]);
  for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(input.toString('latin1'))); ) {
    const end = header[0].length + Number(header[1]);
    if (input.length < end) break;
    handle(JSON.parse(input.subarray(header[0].length, end).toString()));
    input = input.subarray(end);
  }
}
