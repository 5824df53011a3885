// Starts the extension with stand-ins for VS Code and its client, and sees where it would run the server.

import { buildSync } from "esbuild";
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

const bundle = buildSync({ entryPoints: ["src/extension.ts"], format: "cjs", write: false }).outputFiles[0].text;

async function workingFolder(isTrusted) {
  let started;
  const workspace = {
    isTrusted,
    getConfiguration: () => ({ get: (_, byDefault) => byDefault }),
    onDidChangeConfiguration() {},
    onDidGrantWorkspaceTrust() {},
  };
  class LanguageClient {
    constructor(_id, _name, server) {
      started = server;
    }
    start() {}
  }
  const module = {};
  runInNewContext(bundle, { module, require: () => ({ workspace, LanguageClient }) });
  await module.exports.activate({ extensionPath: "/extensions/ngame", subscriptions: [] });
  return started.options.cwd;
}

test("an untrusted folder is not where the program is looked for", async () => {
  assert.equal(await workingFolder(false), "/extensions/ngame");
  assert.equal(await workingFolder(true), undefined);
});
