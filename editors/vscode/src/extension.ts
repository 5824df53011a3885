import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(context: ExtensionContext): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("ngame").get("path", "ngame");
  // A program is looked for in the working folder too: always on Windows, and elsewhere for a relative path or PATH.
  // That folder is the workspace by default, which must not get to choose the program unless it is trusted.
  const options = workspace.isTrusted ? {} : { cwd: context.extensionPath };
  const server = { command, args: ["lsp"], options };
  client = new LanguageClient("ngame", "ngame", server, { documentSelector: [{ language: "ngame" }] });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot run "${command} lsp". Install ngame, or give its full path in the setting ngame.path.`);
  }
}

export async function activate(context: ExtensionContext): Promise<void> {
  const restart = workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("ngame.path")) await start(context);
  });
  context.subscriptions.push(restart, workspace.onDidGrantWorkspaceTrust(() => start(context)));
  await start(context);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
