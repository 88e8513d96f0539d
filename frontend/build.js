// Bundles the pages into the Python package. With --check, it only fails if the bundle there is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const licence = readFileSync("node_modules/preact/LICENSE", "utf8").replaceAll("\r", "");
const { outputFiles } = buildSync({
  entryPoints: [
    { in: "src/main.tsx", out: "app" },
    { in: "src/styles/index.css", out: "app" },
  ],
  outdir: "../src/rebut/pages/static",
  banner: { js: `/* Built from frontend/. It includes Preact:\n${licence}*/` },
  bundle: true,
  minify: true,
  write: false,
});

for (const { path, text } of outputFiles) {
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is out of date. Run: npm run build`);
}
