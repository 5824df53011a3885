// Writes the playground's pages, scripts and examples into the folder that is its argument.

import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { argv } from "node:process";

const outdir = argv[2] ?? "dist";
const here = import.meta.dirname;
const examples = join(here, "../../examples");

await build({
  absWorkingDir: here,
  entryPoints: ["src/ngame.ts", "src/worker.ts", "src/playground.ts", "src/index.html"],
  loader: { ".html": "copy", ".css": "text" },
  bundle: true,
  minify: true,
  target: "es2022",
  outdir,
});
await build({ absWorkingDir: here, entryPoints: ["src/playground.css"], minify: true, outdir });

const files = readdirSync(examples, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name))
  .sort()
  .map((path) => [relative(examples, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]);
writeFileSync(join(outdir, "examples.json"), JSON.stringify(Object.fromEntries(files)));
