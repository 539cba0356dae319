// As much of the editor and its language client as the extension uses, so that it is type-checked without npm.

declare module 'vscode' {
  export interface Disposable {
    dispose(): unknown;
  }
  export interface FileSystemWatcher extends Disposable {}
  export interface ExtensionContext {
    readonly subscriptions: Disposable[];
  }
  export namespace workspace {
    function getConfiguration(section: string): {get<T>(key: string, fallback: T): T};
    function createFileSystemWatcher(pattern: string): FileSystemWatcher;
  }
}

declare module 'vscode-languageclient/node' {
  import {FileSystemWatcher} from 'vscode';

  interface Options {
    documentSelector?: {language: string, scheme: string}[];
    synchronize?: {fileEvents?: FileSystemWatcher};
  }
  export class LanguageClient {
    constructor(id: string, name: string, server: {command: string, args?: string[]}, options: Options);
    start(): Promise<void>;
    stop(): Promise<void>;
  }
}
