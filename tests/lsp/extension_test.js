// Runs the VS Code extension on stand-ins for the editor and its language client. WEFT names the binary.

const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const Module = require('node:module');
const test = require('node:test');

const manifest = require('../../editors/vscode/package.json');

/** Loads the extension afresh, in an editor whose user has changed these settings. */
function load(changed) {
  const clients = [];
  class LanguageClient {
    constructor(id, name, server, options) {
      clients.push(Object.assign(this, {server, options, running: false}));
    }
    async start() {
      this.running = true;
    }
    async stop() {
      this.running = false;
    }
  }
  const getConfiguration = section => ({
    get(key, fallback) {
      assert.equal(fallback, manifest.contributes.configuration.properties[`${section}.${key}`].default);
      return changed[key] ?? fallback;
    }
  });
  const mocks = {
    'vscode': {workspace: {getConfiguration, createFileSystemWatcher: pattern => ({pattern})}},
    'vscode-languageclient/node': {LanguageClient}
  };
  const extension = new Module('extension');
  extension.require = name => mocks[name];
  extension.load(require.resolve(`../../editors/vscode/${manifest.main}`));
  return {...extension.exports, clients};
}

function frame(message) {
  const content = JSON.stringify({jsonrpc: '2.0', ...message});
  return `Content-Length: ${content.length}\r\n\r\n${content}`;
}

test('serves the languages of the manifest until it is deactivated', async () => {
  const {activate, deactivate, clients} = load({});
  const subscriptions = [];
  await activate({subscriptions});
  const [client] = clients;
  assert.ok(client.running);
  assert.deepEqual(
      new Set(client.options.documentSelector.map(each => each.language)),
      new Set(manifest.contributes.languages.map(each => each.id)));
  assert.deepEqual(subscriptions, [client.options.synchronize.fileEvents]);
  await deactivate();
  assert.ok(!client.running);
});

test('gives a command that starts the server', async () => {
  const {activate, clients} = load({path: process.env.WEFT, timeLimit: '20s'});
  await activate({subscriptions: []});
  const {command, args} = clients[0].server;
  assert.ok(args.includes('20s'));
  const session =
      [{id: 1, method: 'initialize', params: {capabilities: {}}}, {id: 2, method: 'shutdown'}, {method: 'exit'}];
  const {status, stdout} = spawnSync(command, args, {input: session.map(frame).join(''), encoding: 'utf8'});
  assert.equal(status, 0);
  assert.match(stdout, /"hoverProvider":true/);
});

test('can be deactivated before it has started', () => assert.equal(load({}).deactivate(), undefined));
