// Starts `weft lsp`, which does all the work.

const vscode = require('vscode');
const {LanguageClient} = require('vscode-languageclient/node');

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  const settings = vscode.workspace.getConfiguration('weft');
  // An imported file may change on the disk without being open.
  const fileEvents = vscode.workspace.createFileSystemWatcher('**/*.{weft,tla,cfg}');
  context.subscriptions.push(fileEvents);
  const server = {
    command: settings.get('path', 'weft'),
    args: ['lsp', '--time-limit', settings.get('timeLimit', '5s')]
  };
  const languages = ['weft', 'murphi', 'tlaplus'];
  const documentSelector = languages.flatMap(language => ['file', 'untitled'].map(scheme => ({language, scheme})));
  client = new LanguageClient('weft', 'weft', server, {documentSelector, synchronize: {fileEvents}});
  return client.start();
}

/** @returns {Promise<void> | undefined} */
function deactivate() {
  return client?.stop();
}

module.exports = {
  activate,
  deactivate
};
